package cache

import (
	"bytes"
	"fmt"

	"example.org/repro/pipeline/digest"
)

// A file that is not named by its hash is sealed: its first line has the format and the SHA-256 of the rest.

func sealLine(body []byte) []byte { return fmt.Appendf(nil, "repro %d %s", Format, digest.Of(body)) }

func seal(body []byte) []byte { return append(append(sealLine(body), '\n'), body...) }

func unseal(data []byte) ([]byte, error) {
	line, body, _ := bytes.Cut(data, []byte("\n"))
	if !bytes.Equal(line, sealLine(body)) {
		return nil, ErrDamaged
	}
	return body, nil
}

func (c *Cache) readSealed(name string) ([]byte, error) {
	data, err := readFile(c.path(name))
	if err != nil {
		return nil, err
	}
	return unseal(data)
}
