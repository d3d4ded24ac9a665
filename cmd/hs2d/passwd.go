package main

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"hs2d/conf"
	"hs2d/server/auth"
)

func passwdCommand(common *commonFlags) *cobra.Command {
	// An action gets the file's users, and the path to write them back to.
	type action func(cmd *cobra.Command, args []string, passwords auth.Passwords, path string) error
	command := func(use, help string, arguments int, run action) *cobra.Command {
		return &cobra.Command{Use: use, Short: help, Args: cobra.ExactArgs(arguments), RunE: func(cmd *cobra.Command, args []string) error {
			settings, err := common.settings(cmd)
			if err != nil {
				return err
			}
			path := conf.PasswordFile.Get(settings)
			if path == "" {
				return fmt.Errorf("name the password file with --password-file or %s", conf.PasswordFile.Name)
			}
			passwords, err := auth.ReadPasswords(path)
			if errors.Is(err, fs.ErrNotExist) && cmd.Name() == "set" {
				passwords = auth.Passwords{}
			} else if err != nil {
				return err
			}
			return run(cmd, args, passwords, path)
		}}
	}
	cmd := &cobra.Command{
		Use:   "passwd",
		Short: "Manage the users of the password file",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.PersistentFlags().String(passwordFileFlag, "", "the password `file` (default: the setting "+conf.PasswordFile.Name+")")
	cmd.AddCommand(
		command("set USER", "Add a user or change a password, which is typed or piped in", 1, setPassword),
		command("delete USER", "Remove a user", 1, deleteUser),
		command("list", "Print the users", 0, listUsers),
	)
	return cmd
}

const passwordFileFlag = "password-file"

func setPassword(cmd *cobra.Command, args []string, passwords auth.Passwords, path string) error {
	password, err := readPassword(cmd)
	if err != nil {
		return err
	}
	if err := passwords.Set(args[0], password); err != nil {
		return err
	}
	return passwords.Write(path)
}

func deleteUser(_ *cobra.Command, args []string, passwords auth.Passwords, path string) error {
	if passwords[args[0]] == "" {
		return fmt.Errorf("%s has no user %s", path, args[0])
	}
	delete(passwords, args[0])
	return passwords.Write(path)
}

func listUsers(cmd *cobra.Command, _ []string, passwords auth.Passwords, _ string) error {
	for _, name := range passwords.Names() {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), name); err != nil {
			return err
		}
	}
	return nil
}

// readPassword asks twice on a terminal, and otherwise takes the first line of the input.
func readPassword(cmd *cobra.Command) (string, error) {
	input, isFile := cmd.InOrStdin().(*os.File)
	if !isFile || !term.IsTerminal(int(input.Fd())) {
		lines := bufio.NewScanner(cmd.InOrStdin())
		lines.Scan()
		return lines.Text(), lines.Err()
	}
	var typed [2]string
	for i, prompt := range []string{"Password: ", "Again: "} {
		cmd.PrintErr(prompt)
		line, err := term.ReadPassword(int(input.Fd()))
		if cmd.PrintErrln(); err != nil {
			return "", err
		}
		typed[i] = string(line)
	}
	if typed[0] != typed[1] {
		return "", errors.New("the passwords differ")
	}
	return typed[0], nil
}
