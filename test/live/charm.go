package live

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
)

// packCharm zips a flat charm directory, since Juju 4.0 deploys only archives.
func packCharm(dir string) ([]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot pack charm: %w", err)
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, entry := range entries {
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("cannot pack charm: %w", err)
		}
		header := &zip.FileHeader{Name: entry.Name(), Method: zip.Deflate}
		header.SetMode(0o644)
		if entry.Name() == "dispatch" {
			header.SetMode(0o755) // Whatever the checkout made of it.
		}
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(data)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot pack charm: %w", err)
		}
	}
	err = archive.Close()
	return packed.Bytes(), err
}
