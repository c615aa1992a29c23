package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/rs/zerolog"

	"github.com/tagtrace/tagtrace/internal/modules"
	"github.com/tagtrace/tagtrace/internal/server"
	"github.com/tagtrace/tagtrace/internal/setup"
)

// Serve runs the GitHub App until ctx ends.
func (c Console) Serve(ctx context.Context, settings ServeSettings) Status {
	if err := c.serve(ctx, settings); err != nil {
		return c.Fail(err)
	}
	return Clean
}

func (c Console) serve(ctx context.Context, settings ServeSettings) error {
	settings, err := settings.orSaved()
	needsSetup := errors.Is(err, errNotSetUp)
	// A mistake must show now, and not after the setup page has said that all is well.
	if needsSetup {
		_, err = modules.New(settings.modules(""))
	} else if err == nil {
		_, err = settings.config()
	}
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmp.Or(settings.Listen, ":8080"))
	if err != nil {
		return fmt.Errorf("TAGTRACE_LISTEN: %w", err)
	}
	log := zerolog.New(zerolog.SyncWriter(c.Err)).Level(zerolog.InfoLevel).With().Timestamp().Logger()
	if needsSetup {
		if settings, err = c.setUp(ctx, settings, listener.(*net.TCPListener), log); errors.Is(err, context.Canceled) {
			return nil
		} else if err != nil {
			return err
		}
	}
	config, err := settings.config()
	if err != nil {
		return err
	}
	return server.Run(ctx, config, listener, log)
}

// setUp serves the setup page until it has made an app.
func (c Console) setUp(ctx context.Context, settings ServeSettings, listener *net.TCPListener, log zerolog.Logger) (ServeSettings, error) {
	dataDir, err := settings.dataDir()
	if err != nil {
		return settings, err
	}
	page, err := setup.NewPage(dataDir, settings.GitHubAPIURL, log)
	if err != nil {
		return settings, err
	}
	fmt.Fprintf(c.Out, "tagtrace has no GitHub App yet. Open this link to create one, and keep it to yourself:\n\n  %s\n\n",
		page.Link(listener.Addr().(*net.TCPAddr)))
	saved, err := page.Serve(ctx, listener)
	return settings.with(saved), err
}
