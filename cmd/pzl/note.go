package main

import "github.com/spf13/cobra"

func (a *app) noteCommand() *cobra.Command {
	return &cobra.Command{Use: "note", Example: "  pzl note 3 text"}
}
