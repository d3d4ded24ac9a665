package usercode

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// The limits of one resource, once unpacked. A packed Python environment is well within them.
const (
	maxResourceBytes = 16 << 30
	maxResourceFiles = 1_000_000
)

// copier writes the files of one resource. No name or link leads it out of its root.
type copier struct {
	ctx          context.Context
	root         *os.Root
	bytes, files int64
}

// prepare makes way for one more file or folder.
func (c *copier) prepare(name string) error {
	if c.files++; c.files > maxResourceFiles {
		return fmt.Errorf("it holds more than %d files", maxResourceFiles)
	}
	return errors.Join(c.ctx.Err(), c.root.MkdirAll(path.Dir(name), 0o700))
}

func (c *copier) folder(name string) error { return c.prepare(name + "/") }

// file makes every file executable, as Hive does, so that USING can name it.
func (c *copier) file(name string, contents io.Reader) error {
	if err := c.prepare(name); err != nil {
		return err
	}
	out, err := c.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o700)
	if err != nil {
		return err
	}
	for err == nil {
		var n int64
		n, err = io.CopyN(out, contents, 8<<20)
		if c.bytes += n; c.bytes > maxResourceBytes {
			err = fmt.Errorf("it holds more than %d GiB", maxResourceBytes>>30)
		} else if err == nil {
			err = c.ctx.Err()
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return errors.Join(err, out.Close())
}

// unpack makes a folder of an archive, whose name says what kind it is.
func (c *copier) unpack(name string, in *io.SectionReader) error {
	if err := c.folder(name); err != nil {
		return err
	}
	switch lower := strings.ToLower(name); {
	case strings.HasSuffix(lower, ".zip"), strings.HasSuffix(lower, ".jar"):
		return c.unzip(name, in)
	case strings.HasSuffix(lower, ".tar"):
		return c.untar(name, in)
	case strings.HasSuffix(lower, ".tar.gz"), strings.HasSuffix(lower, ".tgz"):
		plain, err := gzip.NewReader(in)
		if err != nil {
			return err
		}
		return c.untar(name, plain)
	}
	return errors.New("an archive's name must end in .zip, .jar, .tar, .tar.gz or .tgz")
}

func memberOf(folder, name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("its member %q lies outside it", name)
	}
	return path.Join(folder, name), nil
}

func openZip(in *io.SectionReader) (*zip.Reader, error) { return zip.NewReader(in, in.Size()) }

func (c *copier) unzip(folder string, in *io.SectionReader) error {
	members, err := openZip(in)
	if err != nil {
		return err
	}
	for _, member := range members.File {
		if err := c.unzipMember(folder, member); err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) unzipMember(folder string, member *zip.File) error {
	name, err := memberOf(folder, member.Name)
	if err != nil {
		return err
	}
	if member.FileInfo().IsDir() {
		return c.folder(name)
	}
	contents, err := member.Open()
	if err != nil {
		return err
	}
	return errors.Join(c.file(name, contents), contents.Close())
}

func (c *copier) untar(folder string, in io.Reader) error {
	for members := tar.NewReader(in); ; {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = c.untarMember(folder, header, members)
		}
		if err != nil {
			return err
		}
	}
}

func (c *copier) untarMember(folder string, header *tar.Header, contents io.Reader) error {
	name, err := memberOf(folder, header.Name)
	if err != nil {
		return err
	}
	switch header.Typeflag {
	case tar.TypeDir:
		return c.folder(name)
	case tar.TypeSymlink:
		return errors.Join(c.prepare(name), c.root.Symlink(header.Linkname, name))
	case tar.TypeLink:
		return errors.Join(c.prepare(name), c.root.Link(path.Join(folder, header.Linkname), name))
	case tar.TypeReg:
		return c.file(name, contents)
	}
	return nil // devices, pipes and comments
}
