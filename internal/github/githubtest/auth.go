package githubtest

import (
	"crypto/rand"
	"errors"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
)

const maxJWTLife = 10 * time.Minute

func asApp(handle handler) handler {
	return func(c *call) reply {
		if err := verifyJWT(c.Header.Get("Authorization")); err != nil {
			return refuse(http.StatusUnauthorized, err.Error())
		}
		return handle(c)
	}
}

func verifyJWT(authorization string) error {
	signed, isBearer := strings.CutPrefix(authorization, "Bearer ")
	if !isBearer {
		return errors.New("a JSON web token must be sent as Bearer")
	}
	var claims jwt.RegisteredClaims
	publicKey := func(*jwt.Token) (any, error) { return &appKey().PublicKey, nil }
	if _, err := jwt.ParseWithClaims(signed, &claims, publicKey, jwt.WithValidMethods([]string{"RS256"})); err != nil {
		return err
	}
	switch {
	case claims.Issuer != strconv.Itoa(AppID):
		return errors.New("the issuer is not this app")
	case claims.IssuedAt == nil || claims.ExpiresAt == nil:
		return errors.New("iat and exp are required")
	case time.Until(claims.ExpiresAt.Time) > maxJWTLife:
		return errors.New("exp is too far in the future")
	}
	return nil
}

func asInstallation(handle handler) handler {
	return func(c *call) reply {
		scheme, token, _ := strings.Cut(c.Header.Get("Authorization"), " ")
		if c.repo = c.server.tokens[token]; c.repo == nil || (scheme != "Bearer" && scheme != "token") {
			return refuse(http.StatusUnauthorized, "Bad credentials")
		}
		if c.repo.suspended {
			return refuse(http.StatusForbidden, "This installation has been suspended")
		}
		return handle(c)
	}
}

func getApp(c *call) reply { return ok(c.server.appJSON()) }

func createToken(c *call) reply {
	repo := find(c.server.repositories, func(r *Repository) bool { return r.Installation == c.number("id") })
	switch {
	case repo == nil:
		return notFound()
	case repo.suspended:
		return refuse(http.StatusForbidden, "This installation has been suspended")
	}
	token := "ghs_" + rand.Text()
	c.server.tokens[token] = repo
	return created(object{
		"token":      token,
		"expires_at": time.Now().Add(time.Hour).UTC().Format(time.RFC3339),
		"permissions": object{
			"actions": Read, "checks": Write, "contents": repo.contents, "issues": Read, "metadata": Read, "pull_requests": Write,
		},
	})
}

// ExpireTokens makes every installation token that was given out invalid.
func (s *Server) ExpireTokens() { s.update(func() { clear(s.tokens) }) }

// ChangeInstallation is the owner's "suspend", "unsuspend", "deleted" or "new_permissions_accepted".
func (r *Repository) ChangeInstallation(action string) {
	r.server.act(func() event {
		if r.suspended = action == "suspend" || action == "deleted"; action == "deleted" {
			maps.DeleteFunc(r.server.tokens, func(_ string, holder *Repository) bool { return holder == r })
		}
		return event{"installation", object{"action": action, "installation": object{"id": r.Installation}, "sender": userJSON(r.Owner)}}
	})
}

// Suspend stops the installation from getting tokens, and sends no event.
func (r *Repository) Suspend() { r.server.update(func() { r.suspended = true }) }
