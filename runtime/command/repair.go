package command

import (
	"context"
	"errors"
	"fmt"
	iofs "io/fs"
	"slices"
	"strings"

	"hs2d/data/catalog"
	"hs2d/data/types"
	"hs2d/data/vector"
	"hs2d/plan"
	"hs2d/runtime/warehouse"
	"hs2d/storage/fs"
)

// repair runs MSCK, and reports in Hive's words what it found and did.
func repair(ctx context.Context, session *warehouse.Session, env *plan.Env, command *plan.Repair) (*vector.Batch, error) {
	var report []string
	err := session.Change(ctx, func(under *warehouse.Change) (err error) {
		report, err = change{Change: under, session: session, env: env}.repair(ctx, command)
		return err
	})
	return &vector.Batch{Columns: []*vector.Vector{vector.OfStrings(types.String, report...)}, Len: len(report)}, err
}

func (c change) repair(ctx context.Context, command *plan.Repair) (report []string, err error) {
	table, known, err := c.partitions(ctx, command.Table, nil)
	if err != nil || len(table.PartitionKeys) == 0 {
		return nil, err
	}
	found, err := c.findPartitions(ctx, table, table.Storage.Location, nil, command.Values)
	if err != nil {
		return nil, err
	}
	missing, err := c.withoutFolders(ctx, known, command.Values)
	if err != nil {
		return nil, err
	}
	stray := unknownPartitions(table, found, known)
	tell := func(text string, partitions []*catalog.Partition) {
		for _, p := range partitions {
			report = append(report, fmt.Sprintf("%s %s:%s", text, table.Name, catalog.PartitionName(table.PartitionKeys, p.Values)))
		}
	}
	tell("Partitions not in metastore:", stray)
	tell("Partitions missing from filesystem:", missing)
	if command.Add {
		tell("Repair: Added partition to metastore", stray)
		err = c.AddPartitions(ctx, table, stray)
	}
	if command.Drop && err == nil {
		tell("Repair: Dropped partition from metastore", missing)
		if err = checkUnprotected(table, missing); err == nil {
			err = c.DropPartitions(ctx, table, missing, false)
		}
	}
	return report, err
}

// findPartitions returns a partition for each path of key=value folders under folder,
// which stands for the given leading values.
func (c change) findPartitions(ctx context.Context, table *catalog.Table, folder string, values, wanted []string) ([]*catalog.Partition, error) {
	level := len(values)
	if level == len(table.PartitionKeys) {
		partition := table.NewPartition(values)
		partition.Storage.Location = folder
		return []*catalog.Partition{partition}, nil
	}
	entries, err := c.session.FS().List(ctx, folder)
	if err != nil && !errors.Is(err, iofs.ErrNotExist) {
		return nil, err
	}
	var found []*catalog.Partition
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry.Name(), "=")
		value = catalog.UnescapePathName(value)
		switch want := table.PartitionKeys[level].Name; {
		case !entry.Dir:
		case !strings.EqualFold(catalog.UnescapePathName(key), want) || value == "":
			if !fs.Hidden(entry.Name()) {
				c.env.Log(fmt.Sprintf("Skipped the folder %s, whose name is not %s=VALUE", entry.URI, want))
			}
		case wanted[level] == "" || wanted[level] == value:
			below, err := c.findPartitions(ctx, table, entry.URI, append(slices.Clip(values), value), wanted)
			if err != nil {
				return nil, err
			}
			found = append(found, below...)
		}
	}
	return found, nil
}

// unknownPartitions keeps the folders whose name and place no partition has yet.
func unknownPartitions(table *catalog.Table, found, known []*catalog.Partition) []*catalog.Partition {
	names, places := map[string]bool{}, map[string]bool{}
	for _, p := range known {
		names[catalog.PartitionName(table.PartitionKeys, p.Values)], places[p.Storage.Location] = true, true
	}
	return slices.DeleteFunc(found, func(p *catalog.Partition) bool {
		name := catalog.PartitionName(table.PartitionKeys, p.Values)
		taken := names[name] || places[p.Storage.Location]
		names[name] = true
		return taken
	})
}

func (c change) withoutFolders(ctx context.Context, partitions []*catalog.Partition, wanted []string) ([]*catalog.Partition, error) {
	var missing []*catalog.Partition
	for _, p := range partitions {
		if !slices.EqualFunc(wanted, p.Values, func(want, value string) bool { return want == "" || want == value }) {
			continue
		}
		if _, err := c.session.FS().Stat(ctx, p.Storage.Location); errors.Is(err, iofs.ErrNotExist) {
			missing = append(missing, p)
		} else if err != nil {
			return nil, err
		}
	}
	return missing, nil
}
