//go:build !unix

package clients

func systemFileLimit() int { return noFileLimit }
