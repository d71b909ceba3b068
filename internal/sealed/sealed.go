// Package sealed keeps passwords, tokens and macaroons out of output.
package sealed

// Bytes holds a secret that only the API client may open. A closure hides it
// from every formatter and encoder, at any depth.
type Bytes struct{ open func() []byte }

// New seals a secret.
func New(content []byte) Bytes { return Bytes{open: func() []byte { return content }} }

// Open gives the secret back.
func (b Bytes) Open() []byte {
	if b.open == nil {
		return nil
	}
	return b.open()
}
