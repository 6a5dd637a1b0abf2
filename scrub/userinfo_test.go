package scrub_test

import (
	"testing"

	"github.com/clienterrors/clienterrors/scrub"
)

func TestUserinfo(t *testing.T) {
	removes(t, scrub.Secret,
		"postgres:/{{}}/⟦app:p%40ss⟧@db.example.com:5432/main",
		"wss:/{{}}/⟦sensor:gr@nite!Fox⟧@mq.example.com/ws",
		"redis:/{{}}/⟦:abcd⟧@cache/0 ftp://⟦bobby⟧@files.example.com/x",
		"mongodb+srv:/{{}}/⟦u:p#a/ss⟧@c.example.net/db",
		"https%3A%2F%2F⟦bob%3Aabcd⟧%40host.example.com%2Fa",
		"curl -u ⟦bob:hunter2⟧ https://a.example.com",
	)
}
