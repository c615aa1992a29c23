package githubtest

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"strings"
)

// NewSibling makes another private repository of the same owner and installation, to serve as a source of modules.
func (r *Repository) NewSibling(name string, files Files) *Repository {
	sibling := r.server.NewRepository(r.Owner, name, files)
	r.server.update(func() { sibling.Installation = r.Installation })
	return sibling
}

// SetPublic sets whether anyone can download the repository, with any token or none.
func (r *Repository) SetPublic(public bool) { r.server.update(func() { r.public = public }) }

// Tag names the default branch's tip, and returns that commit.
func (r *Repository) Tag(name string) (sha string) {
	r.server.update(func() {
		if r.tags == nil {
			r.tags = map[string]*commit{}
		}
		r.tags[name], sha = r.tip, r.tip.sha
	})
	return sha
}

// NewToken returns a token that reaches what the repository's installation does.
func (r *Repository) NewToken() string {
	token := "ghp_" + rand.Text()
	r.server.update(func() { r.server.tokens[token] = r })
	return token
}

// Hosts are the addresses of the API and of the storage that downloads are redirected to.
func (s *Server) Hosts() []string {
	return []string{s.api.Listener.Addr().String(), s.storage.Listener.Addr().String()}
}

func (s *Server) sourceRoutes(mux *http.ServeMux) {
	const repository = "GET " + apiPath + "/repos/{owner}/{name}"
	mux.Handle(repository, s.serve(asReader(getRepository)))
	mux.Handle(repository+"/commits/{ref...}", s.serve(asReader(getCommitID)))
	mux.Handle(repository+"/contents/{path...}", s.serve(asReader(getContents)))
	mux.Handle(repository+"/tarball/{ref...}", s.serve(asReader(downloadTarball)))
}

// asReader reaches any public repository, and the private ones of the token's installation.
func asReader(handle handler) handler {
	return func(c *call) reply {
		_, token, hasToken := strings.Cut(c.Header.Get("Authorization"), " ")
		holder := c.server.tokens[token]
		if hasToken && holder == nil {
			return refuse(http.StatusUnauthorized, "Bad credentials")
		}
		c.repo = find(c.server.repositories, func(r *Repository) bool {
			return strings.EqualFold(r.Owner+"/"+r.Name, c.PathValue("owner")+"/"+c.PathValue("name"))
		})
		if c.repo == nil || !c.repo.public && (holder == nil || holder.Installation != c.repo.Installation) {
			return notFound()
		}
		return handle(c)
	}
}

func getRepository(c *call) reply {
	described := c.repo.json()
	described["private"] = !c.repo.public
	return ok(described)
}

func (r *Repository) commitNamed(ref string) *commit {
	if ref == "HEAD" || ref == DefaultBranch {
		return r.tip
	}
	if tagged := r.tags[ref]; tagged != nil {
		return tagged
	}
	return r.commits[ref]
}

func getCommitID(c *call) reply {
	named := c.repo.commitNamed(c.PathValue("ref"))
	switch {
	case named == nil:
		return invalid("No commit found for SHA: " + c.PathValue("ref"))
	case c.Header.Get("If-None-Match") == `"`+named.sha+`"`:
		return reply{http.StatusNotModified, []byte{}}
	case strings.HasSuffix(c.Header.Get("Accept"), ".sha"):
		return ok([]byte(named.sha))
	}
	return ok(object{"sha": named.sha})
}

func downloadTarball(c *call) reply {
	named := c.repo.commitNamed(c.PathValue("ref"))
	if named == nil {
		return notFound()
	}
	signature := rand.Text()
	c.server.downloads[signature] = Tarball(c.repo.Owner+"-"+c.repo.Name+"-"+named.sha[:7], named.files)
	c.header.Set("Location", c.server.storage.URL+"/tarball?sig="+signature)
	return reply{http.StatusFound, []byte{}}
}

func getContents(c *call) reply {
	named := c.repo.commitNamed(cmp.Or(c.URL.Query().Get("ref"), DefaultBranch))
	if named == nil {
		return notFound()
	}
	content, exists := named.files[c.PathValue("path")]
	if !exists {
		return notFound()
	}
	return ok(object{"type": "file", "encoding": "base64", "size": len(content), "content": base64.StdEncoding.EncodeToString([]byte(content))})
}
