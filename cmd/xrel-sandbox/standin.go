package main

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"

	"juju-xrel/internal/sandbox/jujucli"
)

func runStandIn(args []string) int {
	return jujucli.Run(context.Background(), jujucli.Env{
		Getenv: os.Getenv, Environ: os.Environ(), Dial: dialLoopback,
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
		RunPlugin: func(cmd *exec.Cmd) error { return supervise(cmd, catchSignals()) },
	}, args)
}

// dialLoopback keeps a scenario's made-up addresses off the real network, should
// someone unset the proxy through which they are reached.
func dialLoopback(ctx context.Context, network, addr string) (net.Conn, error) {
	if target, err := netip.ParseAddrPort(addr); err != nil || !target.Addr().IsLoopback() {
		return nil, fmt.Errorf("cannot dial %s: the stand-in juju leaves loopback only through the sandbox's https_proxy", addr)
	}
	return new(net.Dialer).DialContext(ctx, network, addr)
}
