package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"hs2d/conf"
	"hs2d/server"
	"hs2d/session"
)

func serveCommand(common *commonFlags) *cobra.Command {
	var config session.Config
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve beeline, JDBC and other Hive clients",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if config.Settings, err = common.settings(cmd); err != nil {
				return err
			}
			config.Log = newLogger(cmd, config.Settings, zap.InfoLevel)
			for _, secret := range []string{common.siteDir(), conf.TLSKey.Get(config.Settings)} {
				if secret != "" {
					config.PrivatePaths = append(config.PrivatePaths, secret)
				}
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			context.AfterFunc(ctx, stop) // a second signal ends the process at once
			return serve(ctx, config)
		},
	}
	flags := cmd.Flags()
	flags.Int("port", conf.Port.Get(nil), "port to listen on; 0 picks a free one")
	flags.String("bind", conf.BindHost.Default, "`address` to listen on")
	flags.Bool("allow-unauthenticated", false, "listen beyond loopback although no password is checked")
	flags.StringArrayVar(&config.AllowPaths, "allow-path", nil, "let statements read and write this `folder` of the server (repeatable)")
	return cmd
}

func serve(ctx context.Context, config session.Config) error {
	tuneCollector(config.Settings)
	if err := spareThread(config.Settings); err != nil {
		return err
	}
	network, err := server.Listen(config.Settings, config.Log)
	if err != nil {
		return err
	}
	defer network.Close()
	sessions, err := session.Start(ctx, config)
	if err != nil {
		return err
	}
	network.Serve(ctx, sessions)
	defer config.Log.Info("stopped")
	return sessions.Close()
}
