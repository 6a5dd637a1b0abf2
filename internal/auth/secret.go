package auth

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// SecretFile is the generated secret's name under the data directory.
const SecretFile = "jwt-secret"

// LoadSecret returns the HS256 secret kept under dataDir, and generates it on
// first use. Processes that race all get the same one. It is text, so it can
// be handed to the app or to CLIENTERRORS_JWT_SECRET as it is.
func LoadSecret(dataDir string) ([]byte, error) {
	path := filepath.Join(dataDir, SecretFile)
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = generateSecret(path)
	}
	var secret []byte
	if err == nil {
		secret, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep a secret: %w; set CLIENTERRORS_DATA_DIR to a directory that this user can write, or set CLIENTERRORS_JWT_SECRET", err)
	}
	if secret = bytes.TrimSpace(secret); len(secret) < MinSecretBytes {
		return nil, fmt.Errorf("%s has fewer than %d bytes: delete it for a new one, or set CLIENTERRORS_JWT_SECRET", path, MinSecretBytes)
	}
	return secret, nil
}

// generateSecret links a finished file into place: unlike a rename, that never
// replaces the secret of a process that was quicker.
func generateSecret(path string) error {
	// Others may pass through: under root, the built-in database runs as another user.
	if err := os.MkdirAll(filepath.Dir(path), 0o711); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+SecretFile) // mode 0600
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.WriteString(rand.Text() + rand.Text() + "\n")
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err = os.Link(draft.Name(), path); errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}
