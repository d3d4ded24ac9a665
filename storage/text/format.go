package text

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"hs2d/data/charset"
	"hs2d/storage/codec"
	"hs2d/storage/format"
)

// Format is Hadoop's text format.
type Format struct {
	SerDe format.SerDe
}

// Multiline is a SerDe whose records may go on over line breaks. Since only the lines
// before it tell whether a line starts a record, its files are not split.
type Multiline interface {
	// Continuation returns a function that tells whether a record goes on after a line.
	// Its second argument is what it said of the line before.
	Continuation(schema format.Schema) (func(line []byte, continued bool) bool, error)
}

// Extension names the codec.
func (Format) Extension(schema format.Schema) (string, error) {
	c, err := codec.ForOutput(schema.Properties)
	if err != nil {
		return "", err
	}
	return c.Extension, nil
}

// settings are what a table's properties say about its lines.
type settings struct {
	header, footer int
	charset        encoding.Encoding // nil for UTF-8
	continues      func(line []byte, continued bool) bool
}

func (f Format) settings(schema format.Schema) (s settings, err error) {
	if delimiter, ok := schema.Properties[recordDelimiter]; ok && delimiter != "\n" && delimiter != "\r\n" {
		return s, fmt.Errorf("%s is not supported: records must be lines", recordDelimiter)
	}
	if s.header, err = lineCount(schema, "skip.header.line.count"); err != nil {
		return s, err
	}
	if s.footer, err = lineCount(schema, "skip.footer.line.count"); err != nil {
		return s, err
	}
	if s.charset, err = Charset(schema); err != nil {
		return s, err
	}
	if multiline, ok := f.SerDe.(Multiline); ok {
		s.continues, err = multiline.Continuation(schema)
	}
	return s, err
}

const (
	recordDelimiter = "textinputformat.record.delimiter"
	maxSkippedLines = 1 << 20
)

func lineCount(schema format.Schema, property string) (int, error) {
	text, ok := schema.Properties[property]
	if !ok {
		return 0, nil
	}
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || n < 0 || n > maxSkippedLines {
		return 0, fmt.Errorf("%s is %q, and must be a number from 0 to %d", property, text, maxSkippedLines)
	}
	return n, nil
}

const encodingProperty = "serialization.encoding"

// Charset returns the character set that a schema declares, or nil for UTF-8.
func Charset(schema format.Schema) (encoding.Encoding, error) {
	name := strings.TrimSpace(schema.Properties[encodingProperty])
	if name == "" {
		return nil, nil
	}
	set, err := charset.Named(name)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", encodingProperty, err)
	case set == unicode.UTF8:
		return nil, nil
	}
	return set, nil
}

// splittable reports whether a reader can start at any line feed.
func (s settings) splittable() bool {
	if s.footer > 0 || s.continues != nil {
		return false
	}
	if s.charset == nil {
		return true
	}
	lineBreak, err := s.charset.NewEncoder().String("\r\n")
	return err == nil && lineBreak == "\r\n"
}
