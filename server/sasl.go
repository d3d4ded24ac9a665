package server

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

// The status byte of a message in Thrift's SASL handshake.
const (
	saslStart    = 1
	saslOK       = 2
	saslBad      = 3
	saslComplete = 5
)

const maxSASLMessage = 64 << 10

// acceptPlain runs the server's side of a SASL PLAIN handshake and returns the
// user's name. Given a refusal, it hears the client out and answers with that.
func acceptPlain(stream io.ReadWriter, refusal error) (string, error) {
	user, err := readPlain(stream)
	if err == nil {
		err = refusal
	}
	if err != nil {
		_ = writeSASL(stream, saslBad, err.Error()) // the client may be gone
		return "", err
	}
	return user, writeSASL(stream, saslComplete, "")
}

func readPlain(r io.Reader) (user string, err error) {
	_, mechanism, err := readSASL(r)
	if err != nil {
		return "", err
	}
	status, response, err := readSASL(r)
	if err != nil {
		return "", err
	}
	if mechanism != "PLAIN" {
		return "", fmt.Errorf("the SASL mechanism %.20q is not supported; use PLAIN", mechanism)
	}
	fields := strings.SplitN(response, "\x00", 3) // authorization id, user, password
	if status != saslOK && status != saslComplete || len(fields) != 3 || fields[1] == "" {
		return "", errors.New("the PLAIN login names no user")
	}
	return fields[1], nil
}

func readSASL(r io.Reader) (status byte, payload string, err error) {
	var header [5]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, "", err
	}
	size := binary.BigEndian.Uint32(header[1:])
	if size > maxSASLMessage {
		return 0, "", fmt.Errorf("a SASL message of %d bytes is over the limit of %d", size, maxSASLMessage)
	}
	body := make([]byte, size)
	_, err = io.ReadFull(r, body)
	return header[0], string(body), err
}

func writeSASL(w io.Writer, status byte, payload string) error {
	message := binary.BigEndian.AppendUint32([]byte{status}, uint32(len(payload)))
	_, err := w.Write(append(message, payload...))
	return err
}
