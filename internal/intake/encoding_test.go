package intake

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/andybalholm/brotli"
)

func TestBrotliIsReadWhateverItsWindow(t *testing.T) {
	// Words of brotli's dictionary, which is addressed by distances past the window.
	text := []byte("The information about this government, however, is available. ")
	for i := 0; len(text) < MaxBody; i++ {
		text = fmt.Append(text, i*i, " between ")
	}
	text = append(text[:MaxBody-40], "international development environment..."...)

	for _, window := range []int{10, 16, 17, 18, 21, 22, 23, 24} {
		var packed bytes.Buffer
		packer := brotli.NewWriterOptions(&packed, brotli.WriterOptions{Quality: 4, LGWin: window})
		_, _ = packer.Write(text)
		_ = packer.Close()
		reserved, into := reservation{budget: newBodyBudget()}, newBuffer()
		if err := anyEncoding["br"].unpack(t.Context(), &reserved, packed.Bytes(), into); err != nil || !bytes.Equal(into.data, text) {
			t.Errorf("a window of %d bits gave %d bytes of other text: %v", window, len(into.data), err)
		}
		reserved.release()
		if err := anyEncoding["br"].unpack(t.Context(), &reserved, packed.Bytes()[:packed.Len()/2], into); !errors.Is(err, errCorrupt) {
			t.Errorf("half of it gave %v", err)
		}
		if reserved.release(); reserved.share != nil || !reserved.budget.decoding.TryAcquire(decodingBytes) {
			t.Error("the budget was not given back")
		}
	}
}
