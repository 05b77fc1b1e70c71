package process

import (
	"os"
	"slices"
	"strings"
)

// SeedVariable gives a solution its seed. No child inherits it, or a run would have a seed that is not on record.
const SeedVariable = "PZL_SEED"

// Environment is pzl's own environment without the cluster's secret and the seed: what every child gets.
func Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		// PWD would name the wrong folder.
		return strings.EqualFold(name, "PZL_TOKEN") || strings.EqualFold(name, SeedVariable) || name == "PWD"
	})
}
