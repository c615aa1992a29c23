// Command bot is tagtrace: the GitHub App, and the same checks for the terminal.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/tagtrace/tagtrace/internal/cli"
	"github.com/tagtrace/tagtrace/internal/sandbox"
)

func main() {
	sandbox.RunIfChild()
	os.Exit(int(run(context.Background(), os.Args[1:])))
}

func run(ctx context.Context, args []string) cli.Status {
	console := cli.Console{Out: os.Stdout, Err: os.Stderr}
	if len(args) > 0 && args[0] == "help" {
		args = append(args[1:], "--help")
	}
	var flags commands
	parsed, err := newParser(&flags).Parse(args)
	if err != nil {
		return misused(console, err)
	}

	switch parsed.Selected().Name {
	case "check":
		return console.Check(ctx, flags.Check.options())
	case "explain":
		return console.Explain(ctx, flags.Explain.options())
	case "review":
		return console.Review(ctx, flags.Review.options())
	case "audit":
		return console.Audit(ctx, flags.Audit.options())
	case "serve":
		ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		context.AfterFunc(ctx, stop) // A second signal then ends the process at once.
		return console.Serve(ctx, cli.ServeSettings(flags.Serve))
	case "doctor":
		return console.Doctor(ctx, cli.ServeSettings(flags.Doctor))
	default:
		fmt.Fprintln(console.Out, version())
		return cli.Clean
	}
}

// misused points to the help of the command that was meant. With no arguments at all, it lists the commands.
func misused(console cli.Console, err error) cli.Status {
	command := "bot"
	if mistake, ok := errors.AsType[*kong.ParseError](err); ok {
		if len(mistake.Context.Args) == 0 {
			mistake.Context.Stdout = console.Err
			_ = mistake.Context.PrintUsage(false)
			return cli.CouldNotRun
		}
		if selected := mistake.Context.Selected(); selected != nil {
			command = selected.FullPath()
		}
	}
	return console.Fail(fmt.Errorf("%w (see %s --help)", err, command))
}
