// Package owner makes and reads the marks by which a page says whose report it holds.
//
// A report may wait in a page while people sign in and out, and the page cannot see the
// cookie that says who they are. So the page keeps a mark of the user who was signed in,
// and the service compares it with the user who delivers the report.
//
// A mark is "ID.SEAL". The id is a keyed hash of the user's id. The seal is encrypted, and
// holds the day, the user's id, and the names to remove from their reports. A mark signs
// nobody in, and the service does not store it.
package owner

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"time"

	"github.com/clienterrors/clienterrors/scrub"
)

const (
	// Life is how long a mark lets a signed-out caller deliver reports.
	Life = 7 * day
	day  = 24 * time.Hour

	idBytes = 12
	// separator parts the values in a seal. Neither a user's id nor a name holds it.
	separator = "\n"
)

var encoding = base64.RawURLEncoding

// Owner is the user whom a mark was given to.
type Owner struct {
	UserID string
	// Known holds the user's own names and phone numbers. It may be nil.
	Known *scrub.Known
	// Recent says that the mark is within its Life.
	Recent bool
}

// Marks makes and reads marks. It is safe for concurrent use.
type Marks struct {
	idKey, nonceKey []byte
	seals           cipher.AEAD
	now             func() time.Time
}

// NewMarks derives its keys from secret, which all replicas must share.
func NewMarks(secret []byte, now func() time.Time) *Marks {
	// Neither call can fail with a key of 32 bytes.
	block, _ := aes.NewCipher(keyedHash(secret, "owner seal"))
	seals, _ := cipher.NewGCM(block)
	return &Marks{idKey: keyedHash(secret, "owner id"), nonceKey: keyedHash(secret, "owner nonce"), seals: seals, now: now}
}

// Of returns today's mark of a user, or "" for no user.
func (m *Marks) Of(userID string, known *scrub.Known) string {
	if userID == "" {
		return ""
	}
	content := strings.Join(append([]string{m.now().UTC().Format(time.DateOnly), userID}, known.Values()...), separator)
	// The nonce comes from the content, so that every replica gives the same mark all day.
	nonce := keyedHash(m.nonceKey, content)[:m.seals.NonceSize()]
	return m.id(userID) + "." + encoding.EncodeToString(m.seals.Seal(nonce, nonce, []byte(content), nil))
}

// Same reports whether two marks name one user.
func Same(a, b string) bool {
	idOfA, _, _ := strings.Cut(a, ".")
	idOfB, _, _ := strings.Cut(b, ".")
	return idOfA != "" && idOfA == idOfB
}

// Open reads a mark's seal. The Owner is empty unless this service made that seal.
func (m *Marks) Open(mark string) Owner {
	_, seal, _ := strings.Cut(mark, ".")
	sealed, err := encoding.DecodeString(seal)
	if err != nil || len(sealed) < m.seals.NonceSize() {
		return Owner{}
	}
	content, err := m.seals.Open(nil, sealed[:m.seals.NonceSize()], sealed[m.seals.NonceSize():], nil)
	if err != nil {
		return Owner{}
	}
	values := strings.Split(string(content), separator)
	made, _ := time.Parse(time.DateOnly, values[0])
	return Owner{UserID: values[1], Known: scrub.NewKnown(values[2:]...), Recent: m.now().Sub(made) < Life+day}
}

func (m *Marks) id(userID string) string {
	return encoding.EncodeToString(keyedHash(m.idKey, userID)[:idBytes])
}

func keyedHash(key []byte, text string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}
