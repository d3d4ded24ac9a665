package shell

import (
	"bufio"
	"strings"
	"testing"
)

func TestTable(t *testing.T) {
	var text strings.Builder
	p := &printer{shell: &Shell{Tables: true}, out: bufio.NewWriter(&text)}
	p.columns([]column{{"name", false}, {"n", true}})
	for _, row := range [][][]byte{{[]byte("北京市"), []byte("7")}, {[]byte("a\n\x1b"), nil}} {
		if err := p.row(row); err != nil {
			t.Fatal(err)
		}
	}
	const want = `+---------+------+
| name    |    n |
+---------+------+
| 北京市  |    7 |
| a\n\x1b | NULL |
+---------+------+
`
	if err := p.finish(); err != nil || text.String() != want {
		t.Errorf("%v\n%s", err, &text)
	}
}
