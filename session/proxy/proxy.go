package proxy

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"hs2d/conf"
	"hs2d/session/groups"
)

// Refusal is a denied request. Its text is for the client.
type Refusal struct {
	text string
	// Remedy names the setting that would allow the request. It is for the server's log.
	Remedy string
}

func (r *Refusal) Error() string { return r.text }

// Check returns nil if caller, connecting from address, may act as wanted.
func Check(ctx context.Context, settings *conf.Settings, source groups.Source, caller, wanted string, address netip.Addr) *Refusal {
	denial := fmt.Sprintf("Failed to validate proxy privilege of %s for %s: User: %[1]s is not allowed to impersonate %[2]s", caller, wanted)
	prefix := "hadoop.proxyuser." + caller
	rule := func(suffix string) []string {
		value, _ := settings.Get(prefix + suffix)
		return conf.SplitList(value)
	}
	switch {
	case !conf.AllowUserSubstitution.Get(settings):
		return &Refusal{denial + ". Proxy user substitution is not allowed", "set " + conf.AllowUserSubstitution.Name + "=true"}
	case caller == wanted:
		return nil
	case !admits(rule(".users"), wanted) && !admitsGroup(ctx, source, rule(".groups"), wanted):
		remedy := fmt.Sprintf("add %s to %s.users, or one of that user's groups to %[2]s.groups", wanted, prefix)
		if len(rule(".hosts")) == 0 {
			remedy += fmt.Sprintf(", and %s to %s.hosts", address, prefix)
		}
		return &Refusal{denial, remedy}
	case !slices.ContainsFunc(rule(".hosts"), func(host string) bool { return covers(ctx, host, address) }):
		return &Refusal{
			fmt.Sprintf("%s. Unauthorized connection for super-user: %s from IP %s", denial, caller, address),
			fmt.Sprintf("add %s to %s.hosts", address, prefix),
		}
	}
	return nil
}

func admits(rule []string, name string) bool {
	return slices.Contains(rule, "*") || slices.Contains(rule, name)
}

func admitsGroup(ctx context.Context, source groups.Source, rule []string, name string) bool {
	if len(rule) == 0 || slices.Contains(rule, "*") {
		return len(rule) > 0
	}
	found, err := source.Groups(ctx, name)
	return err == nil && slices.ContainsFunc(found, func(group string) bool { return admits(rule, group) })
}

// covers reports whether an entry of a hosts rule (*, a range, an address or a name) takes in address.
func covers(ctx context.Context, host string, address netip.Addr) bool {
	if host == "*" {
		return true
	}
	if network, err := netip.ParsePrefix(host); err == nil {
		return network.Contains(address)
	}
	addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host) // a name that does not resolve covers nothing
	return slices.ContainsFunc(addresses, func(a netip.Addr) bool { return a.Unmap() == address })
}
