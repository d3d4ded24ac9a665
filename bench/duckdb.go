package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

//go:embed pipe.py
var pipeScript string

// duckDB is a Python process that holds an in-memory DuckDB.
type duckDB struct {
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *json.Decoder
}

func duckDBIn(python string) contestant {
	return contestant{name: "DuckDB", start: func(ctx context.Context) (engine, error) {
		command := exec.CommandContext(ctx, python, "-I", "-c", pipeScript)
		command.Stderr = os.Stderr
		requests, err := command.StdinPipe()
		if err != nil {
			return nil, err
		}
		answers, err := command.StdoutPipe()
		if err != nil {
			return nil, err
		}
		return &duckDB{command: command, requests: requests, answers: json.NewDecoder(answers)}, command.Start()
	}}
}

// run takes names in backquotes, as the servers do.
func (d *duckDB) run(sql string, _ bool) (answer, error) {
	return d.runNative(strings.ReplaceAll(sql, "`", `"`))
}

func (d *duckDB) runNative(sql string) (answer, error) {
	var reply struct {
		Elapsed time.Duration
		Rows    []row
		Error   string
	}
	if err := errors.Join(json.NewEncoder(d.requests).Encode(sql), d.answers.Decode(&reply)); err != nil {
		return answer{}, fmt.Errorf("%s does not answer (has it the duckdb module?): %w", d.command.Path, err)
	}
	if reply.Error != "" {
		return answer{}, errors.New(reply.Error)
	}
	return answer{elapsed: reply.Elapsed, count: len(reply.Rows), rows: reply.Rows}, nil
}

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func (d *duckDB) attach(data *dataset, format string) error {
	script := `set default_null_order = 'nulls_first_on_asc_last_on_desc';
		create macro explode(list) as unnest(list);
		create macro get_json_object(text, path) as json_extract_string(text, path);
		create macro date_format(day, pattern) as strftime(day, replace(replace(replace(pattern, 'yyyy', '%Y'), 'MM', '%m'), 'dd', '%d'))`
	if format == "orc" {
		format = "parquet" // DuckDB cannot read ORC
	}
	for _, t := range data.Tables {
		file := quoted(filepath.Join(data.folder(format, t), fileName))
		source := "read_parquet(" + file + ")"
		if format == "text" {
			var columns []string
			for _, c := range t.Columns {
				columns = append(columns, quoted(c.Name)+": "+quoted(c.Type))
			}
			source = fmt.Sprintf(`read_csv(%s, delim = '|', header = false, quote = '', nullstr = '\N', auto_detect = false, columns = {%s})`,
				file, strings.Join(columns, ", "))
		}
		script += fmt.Sprintf("; create view %s as select * from %s", t.Name, source)
	}
	_, err := d.runNative(script)
	return err
}

func (d *duckDB) close() error { return errors.Join(d.requests.Close(), d.command.Wait()) }
