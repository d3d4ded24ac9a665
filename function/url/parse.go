package url

import (
	"bytes"
	"strconv"

	"hs2d/data/value"
)

// protocols are those that Java has handlers for.
var protocols = [][]byte{[]byte("http"), []byte("https"), []byte("ftp"), []byte("file"), []byte("jar"), []byte("mailto")}

// parts holds the pieces of a URL. One that is absent is nil.
type parts struct {
	protocol, authority, userInfo, host, file, path, query, ref []byte
}

// cut is bytes.Cut at one byte, with nil for what is absent.
func cut(text []byte, separator byte) (before, after []byte) {
	if at := bytes.IndexByte(text, separator); at >= 0 {
		return text[:at], text[at+1:]
	}
	return text, nil
}

func (p *parts) parse(text []byte) bool {
	scheme, rest := cut(value.TrimBlanks(text), ':')
	if len(scheme) == 3 && bytes.EqualFold(scheme, []byte("url")) {
		scheme, rest = cut(rest, ':')
	}
	*p = parts{host: []byte{}}
	for _, known := range protocols {
		if len(known) == len(scheme) && bytes.EqualFold(known, scheme) {
			p.protocol = known
			break
		}
	}
	if p.protocol == nil || rest == nil {
		return false
	}
	p.file, p.ref = cut(rest, '#')
	p.path, p.query = cut(p.file, '?')
	if !bytes.HasPrefix(p.path, []byte("//")) || bytes.HasPrefix(p.path, []byte("////")) {
		return true
	}
	p.authority, _ = cut(p.path[2:], '/')
	p.path, p.file = p.path[2+len(p.authority):], p.file[2+len(p.authority):]
	return p.parseAuthority()
}

func (p *parts) parseAuthority() bool {
	server := p.authority
	if user, rest := cut(server, '@'); rest != nil {
		if bytes.IndexByte(rest, '@') >= 0 {
			return true // Java gives up on the host
		}
		p.userInfo, server = user, rest
	}
	var port []byte
	if p.host, port = cut(server, ':'); len(server) > 0 && server[0] == '[' {
		address, rest := cut(server, ']')
		if rest == nil || len(rest) > 0 && rest[0] != ':' {
			return false
		}
		p.host = server[:len(address)+1]
		_, port = cut(rest, ':')
	}
	if len(port) == 0 {
		return true
	}
	number, err := strconv.ParseInt(string(port), 10, 32)
	return err == nil && number >= -1
}

func (p *parts) named(name string) []byte {
	switch name {
	case "HOST":
		return p.host
	case "PATH":
		return p.path
	case "QUERY":
		return p.query
	case "REF":
		return p.ref
	case "PROTOCOL":
		return p.protocol
	case "FILE":
		return p.file
	case "AUTHORITY":
		return p.authority
	case "USERINFO":
		return p.userInfo
	}
	return nil
}
