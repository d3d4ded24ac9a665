package conf

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// readSiteFile adds the properties of a Hadoop-style XML file to values.
func readSiteFile(r io.Reader, values map[string]string) error {
	var site struct {
		XMLName    xml.Name `xml:"configuration"`
		Properties []struct {
			Name  string `xml:"name"`
			Value string `xml:"value"`
		} `xml:"property"`
		Includes []struct{} `xml:"include"`
	}
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	if err := decoder.Decode(&site); err != nil {
		return explainXML(err)
	}
	if len(site.Includes) > 0 {
		return errors.New("xi:include is not supported; copy the included properties into this file")
	}
	if line, ok := elementAfterRoot(decoder); ok {
		return fmt.Errorf("line %d: an element follows </configuration>; move it inside", line)
	}
	for _, property := range site.Properties {
		// As in Hadoop, an empty value sets nothing.
		if strings.TrimSpace(property.Value) != "" {
			values[canonical(strings.TrimSpace(property.Name))] = property.Value
		}
	}
	return nil
}

func elementAfterRoot(decoder *xml.Decoder) (line int, found bool) {
	for {
		token, err := decoder.Token()
		if err != nil {
			return 0, false
		}
		if _, ok := token.(xml.StartElement); ok {
			line, _ = decoder.InputPos()
			return line, true
		}
	}
}

func explainXML(err error) error {
	if errors.Is(err, io.EOF) {
		return errors.New("no <configuration> element; add one or remove the file")
	}
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	if !ok {
		return err
	}
	problem := syntax.Msg + "; check the tags on and above that line"
	switch {
	case strings.Contains(syntax.Msg, "character entity"):
		// The decoder's message quotes what follows the &, which may be part of a password.
		problem = "a raw & is not allowed in XML; write it as &amp;"
	case strings.Contains(syntax.Msg, "illegal character code"):
		problem = syntax.Msg + "; delete that character, or its reference such as &#8;"
	case strings.Contains(syntax.Msg, "invalid UTF-8"):
		problem = "the text is not UTF-8; save the file as UTF-8 or name its encoding in the XML declaration"
	}
	return fmt.Errorf("line %d: %s", syntax.Line, problem)
}
