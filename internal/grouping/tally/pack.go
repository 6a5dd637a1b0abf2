package tally

import "encoding/binary"

// AppendText appends text as it stands in a block's Details.
func AppendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

// unpacker reads what the Pack methods wrote. Past the end it yields zeros.
type unpacker struct {
	data []byte
	// copied is data as a string, made once so that all texts share it.
	copied string
	at     int
}

func (u *unpacker) more() bool { return u.at < len(u.data) }

func (u *unpacker) number() int64 {
	n, size := binary.Uvarint(u.data[u.at:])
	if size <= 0 {
		u.at = len(u.data)
		return 0
	}
	u.at += size
	return int64(n)
}

func (u *unpacker) text() string {
	if u.copied == "" {
		u.copied = string(u.data)
	}
	size := uint64(u.number())
	start := u.at
	u.at += int(min(size, uint64(len(u.data)-start)))
	return u.copied[start:u.at]
}
