package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const startTimeout = 3 * time.Minute

// serverSettings are what both servers take as --hiveconf.
func serverSettings(port int) []string {
	return []string{
		"hive.server2.thrift.port=" + strconv.Itoa(port), "hive.server2.thrift.bind.host=127.0.0.1", "hive.server2.authentication=NOSASL",
	}
}

// eachAfter returns the values with flag before each.
func eachAfter(flag string, values ...string) (args []string) {
	for _, value := range values {
		args = append(args, flag, value)
	}
	return args
}

func (o *options) hs2dWith(name string, settings ...string) contestant {
	return contestant{name: name, ours: true, start: func(ctx context.Context) (engine, error) {
		return startServer(ctx, func(port int, scratch string) *exec.Cmd {
			args := []string{"serve", "--data-dir", filepath.Join(scratch, "data"), "--allow-path", o.data}
			return exec.CommandContext(ctx, o.hs2d, append(args, eachAfter("--hiveconf", append(serverSettings(port), settings...)...)...)...)
		})
	}}
}

// sparkServer is tuned for one machine: few shuffle partitions, and small tables broadcast.
func (o *options) sparkServer() contestant {
	return contestant{name: "Spark", start: func(ctx context.Context) (engine, error) {
		home, err := filepath.Abs(o.spark)
		if err != nil {
			return nil, err
		}
		return startServer(ctx, func(port int, scratch string) *exec.Cmd {
			args := eachAfter("--conf", "spark.master=local[*]", "spark.driver.memory=8g", "spark.ui.enabled=false", "spark.log.level=WARN",
				"spark.sql.shuffle.partitions="+strconv.Itoa(2*runtime.NumCPU()), "spark.sql.autoBroadcastJoinThreshold=32m",
				"spark.sql.ansi.enabled=false", "spark.sql.session.timeZone=UTC")
			args = append(args, "--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", "spark-internal")
			command := exec.CommandContext(ctx, filepath.Join(home, "bin", "spark-submit"), append(args, eachAfter("--hiveconf", serverSettings(port)...)...)...)
			command.Dir, command.Env = scratch, append(os.Environ(), "SPARK_HOME="+home, "SPARK_LOCAL_IP=127.0.0.1")
			return command
		})
	}}
}

// server is a HiveServer2 process, and a session on it.
type server struct {
	*client
	process *os.Process
	exited  chan struct{}
	scratch string
}

func startServer(ctx context.Context, newCommand func(port int, scratch string) *exec.Cmd) (engine, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "hs2d-bench-")
	if err != nil {
		return nil, err
	}
	var log strings.Builder
	command := newCommand(address.Port, scratch)
	command.Stdout, command.Stderr = &log, &log
	if err := command.Start(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(scratch))
	}
	s := &server{process: command.Process, exited: make(chan struct{}), scratch: scratch}
	go func() {
		_ = command.Wait() // it ends by being killed
		close(s.exited)
	}()
	connection, err := s.awaitConnection(address)
	if err == nil {
		s.client, err = openSession(ctx, connection)
	}
	if err != nil {
		err = errors.Join(err, s.close())
		return nil, fmt.Errorf("%w\n%s", err, log.String())
	}
	return s, nil
}

func freeAddress() (*net.TCPAddr, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}

func (s *server) awaitConnection(address *net.TCPAddr) (net.Conn, error) {
	for deadline := time.Now().Add(startTimeout); ; {
		connection, err := net.Dial("tcp", address.String())
		if err == nil || time.Now().After(deadline) {
			return connection, err
		}
		select {
		case <-s.exited:
			return nil, errors.New("the server ended as it started")
		case <-time.After(time.Millisecond):
		}
	}
}

var storageClauses = map[string]string{
	"parquet": "stored as parquet", "orc": "stored as orc", "text": "row format delimited fields terminated by '|' stored as textfile",
}

func (s *server) residentBytes() (int64, error) {
	output, err := exec.CommandContext(s.ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(s.process.Pid)).Output()
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseInt(strings.TrimSpace(string(output)), 10, 64)
	return kibibytes << 10, err
}

// newClient opens another session. The caller closes its connection.
func (s *server) newClient() (*client, error) {
	connection, err := net.Dial("tcp", s.connection.RemoteAddr().String())
	if err != nil {
		return nil, err
	}
	return openSession(s.ctx, connection)
}

func (s *server) attach(d *dataset, format string) error {
	hiveTypes := strings.NewReplacer("VARCHAR", "STRING", "INTEGER", "INT")
	for _, t := range d.Tables {
		var columns []string
		for _, c := range t.Columns {
			columns = append(columns, c.Name+" "+hiveTypes.Replace(c.Type))
		}
		location := strconv.Quote("file:" + d.folder(format, t))
		sql := fmt.Sprintf("create external table %s (%s) %s location %s", t.Name, strings.Join(columns, ", "), storageClauses[format], location)
		if _, err := s.run(sql, false); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) close() error {
	_ = s.process.Kill() // it may have ended already
	<-s.exited
	if s.client != nil {
		_ = s.connection.Close() // its other end is gone
	}
	return os.RemoveAll(s.scratch)
}
