package process

import (
	"os"
	"slices"
	"strings"
)

// Environment is pzl's own environment without the cluster's secret: what every child gets.
func Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		// PWD would name the wrong folder.
		return strings.EqualFold(name, "PZL_TOKEN") || name == "PWD"
	})
}
