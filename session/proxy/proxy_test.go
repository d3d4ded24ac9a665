package proxy_test

import (
	"net/netip"
	"os/user"
	"strings"
	"testing"

	"hs2d/conf"
	"hs2d/session/groups"
	"hs2d/session/proxy"
)

func TestCheck(t *testing.T) {
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	myGroup, err := user.LookupGroupId(me.Gid)
	if err != nil {
		t.Fatal(err)
	}
	const static = " hadoop.user.group.static.mapping.overrides="
	for _, test := range []struct {
		name, rules, wanted string
		remedy              string // empty if allowed
	}{
		{"no rules", "", "ann", "hadoop.proxyuser.hue.users"},
		{"oneself", "", "hue", ""},
		{"another case is another user", "", "Hue", "hadoop.proxyuser.hue.users"},
		{"listed user", "hue.users=bob,ann hue.hosts=*", "ann", ""},
		{"unlisted user", "hue.users=bob hue.hosts=*", "ann", "hadoop.proxyuser.hue.users"},
		{"rules of another caller", "Hue.users=* Hue.hosts=*", "ann", "hadoop.proxyuser.hue.hosts"},
		{"any group", "hue.groups=* hue.hosts=*", "ann", ""},
		{"static group", "hue.groups=bi hue.hosts=*" + static + "bob=;ann=etl,bi", "ann", ""},
		{"other static group", "hue.groups=bi hue.hosts=*" + static + "bob=bi;ann=etl", "ann", "hadoop.proxyuser.hue.groups"},
		{"system group", "hue.hosts=* hue.groups=" + myGroup.Name, me.Username, ""},
		{"static map hides system groups", "hue.hosts=* hue.groups=" + myGroup.Name + static + me.Username + "=", me.Username, ".groups"},
		{"no hosts", "hue.users=*", "ann", "add 127.0.0.1 to hadoop.proxyuser.hue.hosts"},
		{"address", "hue.users=* hue.hosts=127.0.0.9,127.0.0.1", "ann", ""},
		{"range", "hue.users=* hue.hosts=127.0.0.0/30", "ann", ""},
		{"host name", "hue.users=* hue.hosts=localhost", "ann", ""},
		{"other hosts", "hue.users=* hue.hosts=127.0.0.2,127.1.0.0/16", "ann", "hadoop.proxyuser.hue.hosts"},
		{"turned off", "hue.users=* hue.hosts=* hive.server2.allow.user.substitution=false", "ann", "substitution=true"},
	} {
		t.Run(test.name, func(t *testing.T) {
			settings := conf.New()
			for rule := range strings.FieldsSeq(test.rules) {
				name, value, _ := strings.Cut(rule, "=")
				if strings.Count(name, ".") == 1 {
					name = "hadoop.proxyuser." + name
				}
				if err := settings.Set(name, value); err != nil {
					t.Fatal(err)
				}
			}
			refusal := proxy.Check(t.Context(), settings, groups.New(settings, nil), "hue", test.wanted, netip.MustParseAddr("127.0.0.1"))
			switch {
			case (refusal == nil) != (test.remedy == ""):
				t.Fatalf("refusal = %v, want the remedy %q", refusal, test.remedy)
			case refusal == nil:
			case !strings.Contains(refusal.Remedy, test.remedy):
				t.Errorf("remedy %q lacks %q", refusal.Remedy, test.remedy)
			case !strings.Contains(refusal.Error(), "User: hue is not allowed to impersonate "+test.wanted):
				t.Errorf("text = %q", refusal)
			}
		})
	}
}
