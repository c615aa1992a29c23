package review

import (
	"context"
	"time"

	"github.com/rs/zerolog"

	"github.com/tagtrace/tagtrace/internal/render/markdown"
)

// The limits are for one pull request. Outsiders have their own, so that they cannot use up anyone else's.
const (
	floodWindow         = time.Hour
	maxCommandsByPerson = 20
	maxAnswers          = 60
	maxRefusals         = 10
)

// admit reports whether a comment is within the limits. They are counted from what is on the pull request, so they hold
// across restarts and replicas.
func (e exchange) admit(ctx context.Context, held role) (bool, error) {
	var commands, answers, refusals int
	now := time.Now()
	for _, remark := range e.said.Remarks {
		isThisOrLater := !e.comment.Button && remark.InThread == e.comment.InThread && remark.ID >= e.comment.ID
		switch {
		case remark.Own && markdown.IsRefusal(remark.Body):
			refusals++
		case now.Sub(remark.Created) > floodWindow:
		case remark.Own && markdown.Answered(remark.Body) != "":
			answers++
		case remark.Author == e.comment.Author && !isThisOrLater:
			commands += len(parseCommands(remark.Body))
		}
	}
	if commands < maxCommandsByPerson && answers < maxAnswers && (held > anyone || refusals < maxRefusals) {
		return true, nil
	}
	zerolog.Ctx(ctx).Info().Str("author", e.comment.Author).Msg("command ignored: too many on this pull request")
	if notice := markdown.Flooded(now); held > anyone && !hasLike(e.said, notice) {
		return false, e.send(ctx, e.commandID(0), outcome{answer: notice, once: true})
	}
	return false, nil
}
