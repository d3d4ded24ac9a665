package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	crowdSize = 32
	// crowdRounds is how often the crowd, between them, runs each query.
	crowdRounds = 8

	heavyQuery = "select count(*) from lineitem a join lineitem b on a.l_partkey = b.l_partkey and a.l_extendedprice < b.l_extendedprice"
	lightQuery = "select r_name, count(*) from nation join region on n_regionkey = r_regionkey group by r_name"
)

// raceCrowd races hs2d against itself: many clients against one, and a small query beside a heavy one.
func raceCrowd(ctx context.Context, o *options) ([]*report, error) {
	d, err := openDataset(ctx, o, "tpch")
	if err != nil {
		return nil, err
	}
	r := &report{title: fmt.Sprintf("Several clients, scale %s, warm", o.scale)}
	return []*report{r}, r.race(ctx, o.servers()[:1], func(e engine, record recorder) error {
		s := e.(*server)
		if err := s.attach(d, "parquet"); err != nil {
			return err
		}
		if _, err := s.share(d.Queries, len(d.Queries), 1); err != nil { // fills the cache
			return err
		}
		for _, clients := range []int{1, crowdSize} {
			elapsed, err := s.share(d.Queries, crowdRounds*len(d.Queries), clients)
			record(fmt.Sprintf("TPC-H %d times, %d at once", crowdRounds, clients), elapsed, err)
		}
		elapsed, err := s.lightMedian()
		record("a small query, idle", elapsed, err)

		heavy, err := s.newClient()
		if err != nil {
			return err
		}
		go func() {
			for err := error(nil); err == nil; { // until its connection is closed
				_, err = heavy.run(heavyQuery, false)
			}
		}()
		time.Sleep(time.Second)
		elapsed, err = s.lightMedian()
		record("a small query, beside a heavy one", elapsed, err)
		return heavy.connection.Close()
	})
}

// share has some clients run n queries between them, and returns how long that took.
func (s *server) share(queries []query, n, clients int) (time.Duration, error) {
	var (
		group errgroup.Group
		taken atomic.Int64
	)
	began := time.Now()
	for range clients {
		group.Go(func() error {
			c, err := s.newClient()
			if err != nil {
				return err
			}
			for i := int(taken.Add(1)); i <= n && err == nil; i = int(taken.Add(1)) {
				_, err = c.run(queries[i%len(queries)].SQL, false)
			}
			return errors.Join(err, c.connection.Close())
		})
	}
	err := group.Wait()
	return time.Since(began), err
}

func (s *server) lightMedian() (time.Duration, error) {
	const runs = 201
	times, err := timesOf(runs, func() (time.Duration, error) {
		time.Sleep(5 * time.Millisecond) // so that the runs fall on every stage of the other query
		a, err := s.run(lightQuery, false)
		return a.elapsed, err
	})
	return times[runs/2], err
}
