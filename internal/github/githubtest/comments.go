package githubtest

import (
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const maxBodyCharacters = 65_536

// Comment is a comment in the conversation or in a thread.
type Comment struct {
	ID           int64
	Author, Body string
	// Edits counts the times that the body was written again, changed or not.
	Edits     int
	Reactions []string

	created time.Time
}

func (c *Comment) json() object {
	return object{"id": c.ID, "user": userJSON(c.Author), "body": c.Body, "created_at": c.created.Format(time.RFC3339)}
}

// Comments lists the conversation, oldest first.
func (p *PullRequest) Comments() []Comment {
	return read(p.repo.server, func() []Comment { return copies(p.comments) })
}

// Say adds a person's comment to the conversation, and returns its id.
func (p *PullRequest) Say(author, body string) (id int64) {
	p.repo.server.act(func() event {
		comment := p.newComment(author, body)
		p.comments, id = append(p.comments, comment), comment.ID
		return p.commentEvent("created", author, comment, object{})
	})
	return id
}

func (p *PullRequest) newComment(author, body string) *Comment {
	return &Comment{ID: p.repo.server.nextID(), Author: author, Body: body, created: time.Now().UTC()}
}

func copies[T any](items []*T) []T {
	values := make([]T, len(items))
	for i, item := range items {
		values[i] = *item
	}
	return values
}

func validBody(body string) bool {
	return strings.TrimSpace(body) != "" && utf8.RuneCountInString(body) <= maxBodyCharacters
}

func (c *call) commentBody() (string, bool) {
	var request struct{ Body string }
	err := c.decode(&request)
	return request.Body, err == nil && validBody(request.Body)
}

func createComment(c *call) reply {
	body, valid := c.commentBody()
	if !valid {
		return invalid("the body is missing or too long")
	}
	comment := c.pull.newComment(c.login(), body)
	c.pull.comments = append(c.pull.comments, comment)
	return created(comment.json())
}

// commentPlace lists the comments of one kind. Each kind has its own endpoints, which do not find the other's ids.
type commentPlace func(*PullRequest) []*Comment

func inConversation(p *PullRequest) []*Comment { return p.comments }

func inThread(p *PullRequest) []*Comment {
	var comments []*Comment
	for _, t := range p.threads {
		comments = append(comments, t.comments...)
	}
	return comments
}

func withComment(place commentPlace, handle func(*call, *Comment) reply) handler {
	return func(c *call) reply {
		for _, pull := range c.repo.pulls {
			if comment := find(place(pull), func(m *Comment) bool { return m.ID == c.number("id") }); comment != nil {
				return handle(c, comment)
			}
		}
		return notFound()
	}
}

func editComment(place commentPlace) handler {
	return withComment(place, func(c *call, comment *Comment) reply {
		body, valid := c.commentBody()
		if !valid {
			return invalid("the body is missing or too long")
		}
		if comment.Author != c.login() {
			c.complain("the comment is someone else's")
			return refuse(http.StatusForbidden, "Resource not accessible by integration")
		}
		comment.Body = body
		comment.Edits++
		return ok(comment.json())
	})
}

var reactions = []string{"+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes"}

func react(place commentPlace) handler {
	return withComment(place, func(c *call, comment *Comment) reply {
		var request struct{ Content string }
		if err := c.decode(&request); err != nil || !slices.Contains(reactions, request.Content) {
			return invalid("no such reaction")
		}
		if slices.Contains(comment.Reactions, request.Content) {
			return ok(object{"content": request.Content})
		}
		comment.Reactions = append(comment.Reactions, request.Content)
		return created(object{"content": request.Content})
	})
}

// EditComment is a person replacing the text of anyone's comment, in the conversation or in a thread.
func (p *PullRequest) EditComment(editor string, id int64, body string) {
	p.repo.server.act(func() event {
		comment := find(slices.Concat(p.comments, inThread(p)), func(c *Comment) bool { return c.ID == id })
		changes := object{"body": object{"from": comment.Body}}
		comment.Body = body
		comment.Edits++
		return p.commentEvent("edited", editor, comment, object{"changes": changes})
	})
}

// RemoveComment is a person deleting a comment of the conversation, or a reply in a thread.
func (p *PullRequest) RemoveComment(remover string, id int64) {
	p.repo.server.act(func() event {
		isOther := func(c *Comment) bool { return c.ID != id }
		removed := p.commentEvent("deleted", remover, find(slices.Concat(p.comments, inThread(p)), func(c *Comment) bool { return c.ID == id }), object{})
		p.comments = filter(p.comments, isOther)
		for _, t := range p.threads {
			t.comments = filter(t.comments, isOther)
		}
		return removed
	})
}

func (p *PullRequest) commentEvent(action, sender string, comment *Comment, payload object) event {
	payload["comment"] = comment.json()
	if slices.Contains(p.comments, comment) {
		payload["issue"] = object{"number": p.Number, "state": p.state(), "user": userJSON(p.Author), "pull_request": object{"url": p.url()}}
		return p.repo.event("issue_comment", action, sender, payload)
	}
	payload["pull_request"] = p.json()
	return p.repo.event("pull_request_review_comment", action, sender, payload)
}

// AgeComments makes every comment so far older.
func (p *PullRequest) AgeComments(by time.Duration) {
	p.repo.server.update(func() {
		for _, comment := range slices.Concat(p.comments, inThread(p)) {
			comment.created = comment.created.Add(-by)
		}
	})
}
