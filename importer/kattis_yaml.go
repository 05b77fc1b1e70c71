package importer

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// readYAML passes over a file that is absent, and keys that pzl has no use for.
func (k *kattis) readYAML(name string, into any) error {
	if !k.f.has(name) {
		return nil
	}
	text, err := k.f.text(name)
	if err != nil {
		return err
	}
	k.metadata += len(text)
	if text, err = k.substitute(name, fromLatin1(text)); err != nil {
		return err
	}
	return decodeYAML(k.f.show(name), text, into)
}

// words is a list of strings, or one string to be split at spaces. It is nil only where the key is absent.
type words []string

func (w *words) UnmarshalYAML(n *yaml.Node) error {
	if room := maxArguments; !fitsExpanded(n, &room, maxLevels) {
		return fmt.Errorf("this list is over the limit of %d KiB", maxArguments>>10)
	}
	switch n.Kind {
	case yaml.ScalarNode:
		*w = append(words{}, strings.Fields(n.Value)...)
	case yaml.MappingNode: // the legacy form that names a validator
		var flagged struct {
			Flags string `yaml:"flags"`
		}
		err := n.Decode(&flagged)
		*w = append(words{}, strings.Fields(flagged.Flags)...)
		return err
	default:
		*w = words{}
		return n.Decode((*[]string)(w))
	}
	return nil
}

// named is a string for each language or variant. A plain string has the empty name.
type named map[string]string

func (s *named) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*s = named{"": n.Value}
		return nil
	}
	return n.Decode((*map[string]string)(s))
}

func (s named) pick(preferred string) string {
	if len(s) == 0 {
		return ""
	}
	return cmp.Or(s[preferred], s[slices.Min(slices.Collect(maps.Keys(s)))])
}

// limit is a number of seconds or MiB.
type limit float64

func (l *limit) UnmarshalYAML(n *yaml.Node) error {
	value, ok := amount(n.Value, 1)
	if !ok || n.Kind != yaml.ScalarNode {
		return fmt.Errorf("found the limit %.40q, expected a number from 0 to %d without a unit", n.Value, int(maxLimit))
	}
	*l = limit(value)
	return nil
}

// number is a finite one, which may be in quotes.
type number float64

func (x *number) UnmarshalYAML(n *yaml.Node) error {
	value, err := strconv.ParseFloat(strings.TrimSpace(n.Value), 64)
	if err != nil || !(math.Abs(value) <= maxPoints) {
		return fmt.Errorf("found %.40q, expected a number", n.Value)
	}
	*x = number(value)
	return nil
}

// bounds are the least and the most, which may be infinite. One number is both.
type bounds [2]float64

func (b *bounds) UnmarshalYAML(n *yaml.Node) error {
	var ends words
	err := ends.UnmarshalYAML(n)
	if len(ends) == 1 {
		ends = append(ends, ends[0])
	}
	for i := 0; i < len(b) && len(ends) == len(b) && err == nil; i++ {
		b[i], err = strconv.ParseFloat(strings.Replace(ends[i], ".inf", "inf", 1), 64)
	}
	if err != nil || len(ends) != len(b) || !(b[0] <= b[1]) {
		return fmt.Errorf("found %.40q, expected two numbers such as 0 100", strings.Join(ends, " "))
	}
	return nil
}
