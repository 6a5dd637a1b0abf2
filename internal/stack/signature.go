package stack

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// Signature is a cheap hash of a report without its changing values, so reports
// with equal signatures are one bug. It is the same in every process, and never 0.
//
// One report stands for all of its signature, so the hash covers everything by which
// package match can tell two bugs apart. It does not allocate.
func Signature(t Trace) int64 {
	if t.Noise != "" {
		// All noise of one kind shares a signature, so that it cannot pass for a flood of new errors.
		// No report has this scope, as scrubbing removes control characters.
		t = Trace{App: t.App, AppVersion: t.AppVersion, Scope: "\x00noise", ErrorName: t.Noise}
	}
	t = t.Unwrapped()
	return int64(siteHash(&t)<<32 | faultHash(&t)>>32 | 1)
}

// Site is the half of a signature that depends on where the error was thrown, and not
// on what it says. A flood of unique messages from one place has one Site.
func Site(signature int64) int32 { return int32(signature >> 32) }

func siteHash(t *Trace) uint64 {
	var digest xxhash.Digest
	digest.Reset()
	write(&digest, t.Scope, t.ErrorName, t.AppVersion, ownFrames(t.Stack), ownFrames(t.ComponentStack))
	if t.App != "" {
		write(&digest, t.App)
	}
	sum := digest.Sum64()
	for _, id := range t.DebugIDs {
		sum += xxhash.Sum64String(id) // a sum does not depend on the map's order
	}
	return sum
}

func faultHash(t *Trace) uint64 {
	var digest xxhash.Digest
	digest.Reset()
	if !t.FingerprintAlone() {
		var buffer [MaxTemplate]byte
		template, message := ReadMessage(buffer[:0], t)
		_, _ = digest.Write(template)
		if t.ErrorCode != "" || message.Code != 0 || message.Status != 0 {
			write(&digest, t.ErrorCode)
			writeNumbers(&digest, message.Code, message.Arguments, uint64(message.Status))
		}
		if message.Frames != "" {
			write(&digest, ownFrames(message.Frames))
		}
		if !t.FromBrowser() && !t.IsCodeFault(&message) {
			writeContext(&digest, t, &message)
		}
	}
	for _, element := range t.Fingerprint {
		write(&digest, t.FingerprintValue(element, "", "")) // the frames are in the site's hash
	}
	return digest.Sum64()
}

// writeContext adds the request and the route, for an error that its frames may not identify.
func writeContext(digest *xxhash.Digest, t *Trace, message *Message) {
	var buffer [MaxTemplate]byte
	if request, found := t.Request(message); found {
		write(digest, request.Method)
		writeNumbers(digest, uint64(request.Status))
		_, _ = digest.Write(request.AppendEndpoint(buffer[:0], t.Route))
	}
	mayBeOfRequest := message.MentionsRequest || message.Opaque || t.ErrorCode != ""
	if mayBeOfRequest {
		_, _ = digest.Write(t.NamedRequest(message).AppendEndpoint(buffer[:0], t.Route))
	}
	if mayBeOfRequest || message.React || !t.HasFrames() {
		_, _ = digest.Write(AppendSection(buffer[:0], t.Route))
	}
}

func write(digest *xxhash.Digest, parts ...string) {
	for _, part := range parts {
		_, _ = digest.WriteString(part)
		_, _ = digest.WriteString("\x00")
	}
}

func writeNumbers(digest *xxhash.Digest, numbers ...uint64) {
	var buffer [8]byte
	for _, n := range numbers {
		_, _ = digest.Write(binary.LittleEndian.AppendUint64(buffer[:0], n))
	}
}
