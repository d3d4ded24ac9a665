package script

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"hs2d/conf"
	"hs2d/runtime/child"
)

const (
	readSize = 64 << 10
	maxLine  = 64 << 20
	// queued is how many pieces of text may wait in each direction.
	queued = 4
)

// process is a running script.
type process struct {
	*child.Process
	input    chan []byte
	endInput func()
	// output gives whole lines, and is closed once the script has ended. failure then says why, if it failed.
	output  <-chan []byte
	failure error
	given   atomic.Int64
	// stop kills the script if it still runs, and frees what it had.
	stop func()
}

func start(host Host, command []string) (_ *process, err error) {
	dir, err := host.NewFolder()
	if err != nil {
		return nil, err
	}
	stdin, toScript, inErr := os.Pipe()
	fromScript, stdout, outErr := os.Pipe()
	release := func() {
		child.Close(stdin, toScript, fromScript, stdout)
		_ = os.RemoveAll(dir) // what is left goes with the session's folder
	}
	p := &process{input: make(chan []byte, queued)}
	if err = errors.Join(inErr, outErr, checkInterpreter(filepath.Join(dir, command[0]))); err == nil {
		p.Process, err = child.Start(child.Spec{
			Command: command, Dir: dir, Memory: conf.UserCodeMemory.Get(host.Settings), Stdin: stdin, Stdout: stdout,
		})
	}
	if err != nil {
		release()
		return nil, err
	}
	output := make(chan []byte, queued)
	p.output, p.endInput = output, sync.OnceFunc(func() { close(p.input) })
	p.stop = sync.OnceFunc(func() {
		p.Kill()
		p.endInput()
		release()
		for range output { //nolint:revive // lets the reader end
		}
	})
	go p.write(toScript)
	go func() {
		defer close(output)
		if p.failure = p.read(fromScript, output, conf.ScriptOutputLimit.Get(host.Settings)); p.failure != nil {
			p.Kill()
		} else if err := p.Err(); err != nil {
			p.failure = fmt.Errorf("failed with %w", err)
		}
	}()
	return p, nil
}

// checkInterpreter explains a mistake that the system would only report as a missing file.
func checkInterpreter(program string) error {
	f, err := os.Open(program)
	if err != nil {
		return nil // it is not one of the session's files
	}
	defer child.Close(f)
	head := make([]byte, 256)
	n, _ := f.Read(head)
	first, _, _ := bytes.Cut(head[:n], []byte("\n"))
	if bytes.HasPrefix(first, []byte("#!")) && bytes.HasSuffix(first, []byte("\r")) || bytes.HasPrefix(first, []byte("\uFEFF#!")) {
		return errors.New("it was saved with Windows line ends or a byte-order mark, which spoil its #! line; save it without, or name its interpreter in USING")
	}
	return nil
}

func (p *process) write(to *os.File) {
	defer child.Close(to)
	for text := range p.input {
		p.given.Add(int64(len(text)))
		_, _ = to.Write(text) // a script may stop reading, as head does; its status decides
	}
}

func (p *process) read(from io.Reader, output chan<- []byte, limit int64) error {
	var (
		buffer []byte // holds the start of a line
		total  int64
	)
	for {
		if cap(buffer)-len(buffer) < readSize/4 {
			buffer = slices.Grow(buffer, max(readSize, len(buffer)))
		}
		old := len(buffer)
		n, err := from.Read(buffer[old:cap(buffer)])
		buffer, total = buffer[:old+n], total+int64(n)
		if end := old + bytes.LastIndexByte(buffer[old:], '\n') + 1; end > old {
			output <- buffer[:end:end]
			buffer = buffer[end:]
		}
		switch {
		case len(buffer) > maxLine:
			return fmt.Errorf("wrote a line of more than %d MiB", maxLine>>20)
		case total-p.given.Load() > limit:
			return fmt.Errorf("wrote over %d MiB more than it was given (%s)", limit>>20, conf.ScriptOutputLimit.Name)
		case errors.Is(err, io.EOF):
			if len(buffer) > 0 {
				output <- append(buffer, '\n')
			}
			return nil
		case err != nil:
			return err
		}
	}
}
