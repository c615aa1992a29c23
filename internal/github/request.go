package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	rest "github.com/google/go-github/v62/github"
)

const (
	publicAPI      = "https://api.github.com/"
	requestTimeout = time.Minute
	maxRedirects   = 5
	pageSize       = 100
)

func parseAPIURL(apiURL string) (*url.URL, error) {
	if apiURL == "" {
		apiURL = publicAPI
	}
	api, err := url.Parse(strings.TrimRight(apiURL, "/") + "/")
	if err != nil || api.Host == "" || (api.Scheme != "https" && api.Scheme != "http") {
		return nil, fmt.Errorf("the GitHub API URL %q is not an http or https URL", apiURL)
	}
	return api, nil
}

func newClient(api *url.URL, auth http.RoundTripper, timeout time.Duration) *rest.Client {
	client := rest.NewClient(&http.Client{Transport: auth, Timeout: timeout, CheckRedirect: checkRedirect})
	client.BaseURL, client.UserAgent = api, "tagtrace"
	return client
}

// checkRedirect keeps credentials on the API's host, and stops a write from "succeeding" as a GET.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	switch {
	case next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host:
		return errors.New("refused a redirect to another host")
	case next.Method != first.Method:
		return errors.New("refused a redirect that would drop a write")
	case len(via) > maxRedirects:
		return errors.New("too many redirects")
	}
	return nil
}

// ask sends a request with no body, and decodes the answer.
func ask[Answer any](ctx context.Context, client *rest.Client, method, path string) (answer Answer, response *rest.Response, err error) {
	request, err := client.NewRequest(method, path, nil)
	if err == nil {
		response, err = client.Do(ctx, request, &answer)
	}
	return answer, response, err
}

// askAll gathers a list. The path ends in ? or &.
func askAll[Item any](ctx context.Context, client *rest.Client, path string) ([]Item, error) {
	return allPages(func(page rest.ListOptions) ([]Item, *rest.Response, error) {
		return ask[[]Item](ctx, client, http.MethodGet, fmt.Sprintf("%sper_page=%d&page=%d", path, page.PerPage, max(page.Page, 1)))
	})
}

// allPages gathers every page of a list.
func allPages[T any](fetch func(rest.ListOptions) ([]T, *rest.Response, error)) ([]T, error) {
	var all []T
	for page := (rest.ListOptions{PerPage: pageSize}); ; {
		items, response, err := fetch(page)
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if response.NextPage == 0 {
			return all, nil
		}
		page.Page = response.NextPage
	}
}
