package server

import (
	"cmp"
	"context"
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

// acceptSASL runs the server's side of a SASL handshake.
func (h *handler) acceptSASL(ctx context.Context, stream io.ReadWriter) (err error) {
	if h.user, err = h.negotiate(ctx, stream); err == nil {
		err = h.count(h.user)
	}
	if err != nil {
		_ = writeSASL(stream, saslBad, err.Error()) // the client may be gone
		return err
	}
	return writeSASL(stream, saslComplete, "")
}

// negotiate hears the client out even if it is to be refused, so that it reads the answer.
func (h *handler) negotiate(ctx context.Context, stream io.ReadWriter) (user string, err error) {
	_, mechanism, err := readSASL(stream)
	if err != nil {
		return "", err
	}
	response, err := readResponse(stream)
	if err = cmp.Or(err, h.denied); err != nil {
		return "", err
	}
	switch logins := h.server.logins; {
	case mechanism == "PLAIN":
		fields := strings.SplitN(response, "\x00", 3) // authorization id, user, password
		if len(fields) != 3 || fields[1] == "" {
			return "", errors.New("the PLAIN login names no user")
		}
		return logins.Password(ctx, h.address, fields[1], fields[2])
	case mechanism == "GSSAPI" && logins.TakesTickets():
		return logins.GSSAPI(h.address, []byte(response), func(challenge []byte) ([]byte, error) {
			if err := writeSASL(stream, saslOK, string(challenge)); err != nil {
				return nil, err
			}
			response, err := readResponse(stream)
			return []byte(response), err
		})
	case logins.Required():
		return "", fmt.Errorf("the SASL mechanism %.20q is not supported; %w", mechanism, logins.Advice())
	}
	return "", fmt.Errorf("the SASL mechanism %.20q is not supported; use PLAIN", mechanism)
}

func readResponse(r io.Reader) (string, error) {
	status, response, err := readSASL(r)
	if err == nil && status != saslOK && status != saslComplete {
		return "", fmt.Errorf("the client gave up the SASL handshake with status %d", status)
	}
	return response, err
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
