package xml

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/antchfx/xpath"

	"hs2d/data/vector"
)

const (
	maxDepth       = 1000
	maxEntityBytes = 1000 // of one declared entity, which bounds what a text can expand to
	none           = -1
)

// node is one node of a document. Nodes are numbered in document order: an element's
// attributes follow it, and then its children.
type node struct {
	kind             xpath.NodeType
	name, text       string
	parent, previous int
	after            int // the next node that is not inside this one
}

type document struct {
	nodes []node
}

var entityDeclaration = regexp.MustCompile(`<!ENTITY\s+(\S+)\s+(?:"([^"]*)"|'([^']*)')`)

func (d *document) parse(text []byte) error {
	d.nodes = append(d.nodes[:0], node{kind: xpath.RootNode, parent: none, previous: none})
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Entity = map[string]string{}
	// The text is characters already, whatever encoding it says that it once had.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	open, previous, depth, roots := 0, none, 0, 0
	for {
		token, err := decoder.Token()
		switch token := token.(type) {
		case xml.StartElement:
			if roots += vector.Bit(depth == 0); depth == maxDepth {
				return fmt.Errorf("elements nest more than %d deep", maxDepth)
			}
			open, previous, depth = d.add(xpath.ElementNode, token.Name.Local, "", open, previous), none, depth+1
			for _, attribute := range token.Attr {
				if attribute.Name.Space != "xmlns" && attribute.Name.Local != "xmlns" {
					d.add(xpath.AttributeNode, attribute.Name.Local, attribute.Value, open, none)
				}
			}
		case xml.EndElement:
			d.nodes[open].after = len(d.nodes)
			open, previous, depth = d.nodes[open].parent, open, depth-1
		case xml.CharData:
			if depth > 0 {
				previous = d.add(xpath.TextNode, "", string(token), open, previous)
			} else if len(bytes.TrimSpace(token)) > 0 {
				return errors.New("there is text outside the root element")
			}
		case xml.Comment:
			previous = d.add(xpath.CommentNode, "", string(token), open, previous)
		case xml.Directive:
			for _, entity := range entityDeclaration.FindAllSubmatch(token, -1) {
				if replacement := string(entity[2]) + string(entity[3]); len(replacement) <= maxEntityBytes {
					decoder.Entity[string(entity[1])] = replacement
				}
			}
		}
		switch {
		case err == nil:
		case !errors.Is(err, io.EOF):
			return err
		case roots != 1:
			return errors.New("there must be one root element")
		default:
			d.nodes[0].after = len(d.nodes)
			return nil
		}
	}
}

func (d *document) add(kind xpath.NodeType, name, text string, parent, previous int) int {
	d.nodes = append(d.nodes, node{kind, name, text, parent, previous, len(d.nodes) + 1})
	return len(d.nodes) - 1
}

// cursor is the xpath.NodeNavigator of a document.
type cursor struct {
	nodes []node
	at    int
}

func (c *cursor) NodeType() xpath.NodeType { return c.nodes[c.at].kind }
func (c *cursor) LocalName() string        { return c.nodes[c.at].name }
func (c *cursor) Prefix() string           { return "" }
func (c *cursor) Identity() uint64         { return uint64(c.at) }
func (c *cursor) MoveToRoot()              { c.at = 0 }
func (c *cursor) MoveToParent() bool       { return c.moveTo(c.nodes[c.at].parent) }
func (c *cursor) MoveToPrevious() bool     { return c.moveTo(c.nodes[c.at].previous) }

func (c *cursor) Copy() xpath.NodeNavigator { return &cursor{c.nodes, c.at} }

func (c *cursor) MoveTo(other xpath.NodeNavigator) bool {
	there, ok := other.(*cursor)
	return ok && c.moveTo(there.at)
}

func (c *cursor) moveTo(node int) bool {
	if node != none {
		c.at = node
	}
	return node != none
}

func (c *cursor) Value() string {
	if kind := c.NodeType(); kind != xpath.ElementNode && kind != xpath.RootNode {
		return c.nodes[c.at].text
	}
	var text strings.Builder
	for _, inner := range c.nodes[c.at:c.nodes[c.at].after] {
		if inner.kind == xpath.TextNode {
			text.WriteString(inner.text)
		}
	}
	return text.String()
}

func (c *cursor) MoveToNextAttribute() bool {
	next := c.at + 1
	return next < len(c.nodes) && c.nodes[next].kind == xpath.AttributeNode && c.moveTo(next)
}

func (c *cursor) MoveToChild() bool {
	for child := c.at + 1; child < c.nodes[c.at].after; child++ {
		if c.nodes[child].kind != xpath.AttributeNode {
			return c.moveTo(child)
		}
	}
	return false
}

func (c *cursor) MoveToFirst() bool {
	return c.nodes[c.at].previous != none && c.MoveToParent() && c.MoveToChild()
}

func (c *cursor) MoveToNext() bool {
	n := &c.nodes[c.at]
	return n.parent != none && n.kind != xpath.AttributeNode && n.after < c.nodes[n.parent].after && c.moveTo(n.after)
}
