// Package pki makes throwaway certificate authorities. Its keys are ECDSA,
// which take microseconds to make, so that every test can have its own.
package pki

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"time"
)

// Authority is a self-signed CA.
type Authority struct {
	// PEM is the CA's certificate.
	PEM string
	own tls.Certificate
}

// Forever is an expiry beyond any clock that a test sets.
var Forever = time.Now().AddDate(100, 0, 0)

// New returns a CA with a fresh key.
func New(name string) (*Authority, error) {
	own, err := sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true, NotAfter: Forever,
		KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot make the CA %q: %w", name, err)
	}
	return &Authority{string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: own.Leaf.Raw})), own}, nil
}

// Pool returns a pool that trusts only this CA.
func (a *Authority) Pool() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AddCert(a.own.Leaf)
	return pool
}

// Issue returns a server certificate for host names and IP addresses.
func (a *Authority) Issue(hosts ...string) (tls.Certificate, error) {
	return a.IssueUntil(Forever, hosts...)
}

// IssueUntil is Issue for a certificate that expires.
func (a *Authority) IssueUntil(expires time.Time, hosts ...string) (tls.Certificate, error) {
	template := &x509.Certificate{
		NotAfter: expires,
		Subject:  pkix.Name{CommonName: "sandbox server"},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	cert, err := sign(template, &a.own)
	if err != nil {
		return cert, fmt.Errorf("cannot make a certificate for %v: %w", hosts, err)
	}
	return cert, nil
}

// sign completes a template. With no parent the certificate signs itself.
func sign(template *x509.Certificate, parent *tls.Certificate) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	if parent == nil {
		parent = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	// Early enough for any clock that a test sets.
	template.NotBefore = time.Unix(0, 0)
	der, err := x509.CreateCertificate(rand.Reader, template, parent.Leaf, &key.PublicKey, parent.PrivateKey)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}
