package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tagtrace/tagtrace/internal/modules"
	"github.com/tagtrace/tagtrace/internal/server"
	"github.com/tagtrace/tagtrace/internal/setup"
)

// ServeSettings are the TAGTRACE_* settings as they were given. An empty one is not set.
type ServeSettings struct {
	AppID, PrivateKeyFile, PrivateKey           string
	WebhookSecret, WebhookSecretFile            string
	GitHubAPIURL, Listen, MetricsListen         string
	DataDir, DatabaseURL                        string
	ModuleHosts, ModuleRegistry, RegistryOwners string
}

var errNotSetUp = errors.New("there is no app yet; run bot serve and open the link that it prints, or give the settings that the server has")

// orSaved fills in the saved credentials when none of them is given. It never mixes the two, except that a file of
// webhook secrets may replace the saved one, which is how that is rotated.
func (s ServeSettings) orSaved() (ServeSettings, error) {
	if s.AppID+s.PrivateKeyFile+s.PrivateKey+s.WebhookSecret != "" {
		return s, nil
	}
	dataDir, err := s.dataDir()
	if err != nil {
		return s, err
	}
	saved, err := setup.Load(dataDir)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return s.with(saved), err
	case s.WebhookSecretFile != "": // A new app's secret would not be in the file, so it is the other two that are missing.
		return s, nil
	}
	return s, errNotSetUp
}

func (s ServeSettings) with(saved setup.Credentials) ServeSettings {
	s.AppID, s.PrivateKey, s.WebhookSecret = strconv.FormatInt(saved.AppID, 10), saved.PrivateKey, saved.WebhookSecret
	s.GitHubAPIURL = cmp.Or(s.GitHubAPIURL, saved.APIURL)
	return s
}

func (s ServeSettings) config() (server.Config, error) {
	if missing := s.missing(); len(missing) > 0 {
		return server.Config{}, fmt.Errorf("missing settings: %s", strings.Join(missing, ", "))
	}
	appID, idErr := s.appID()
	key, keyErr := s.privateKey()
	dataDir, dirErr := s.dataDir()
	return server.Config{
		AppID: appID, PrivateKey: key, WebhookSecret: s.WebhookSecret,
		APIURL: s.GitHubAPIURL, DataDir: dataDir, DatabaseURL: s.DatabaseURL,
		WebhookSecretFile: s.WebhookSecretFile, MetricsListen: s.MetricsListen,
		Modules: s.modules(dataDir), RegistryOwners: splitList(s.RegistryOwners),
	}, errors.Join(idErr, keyErr, dirErr)
}

func (s ServeSettings) modules(dataDir string) modules.Settings {
	return ModuleSettings{ModuleHosts: s.ModuleHosts, ModuleRegistry: s.ModuleRegistry, GitHubAPIURL: s.GitHubAPIURL, DataDir: dataDir}.parsed()
}

func (s ServeSettings) missing() []string {
	var names []string
	if s.AppID == "" {
		names = append(names, "TAGTRACE_APP_ID")
	}
	if s.PrivateKeyFile == "" && s.PrivateKey == "" {
		names = append(names, "TAGTRACE_PRIVATE_KEY_FILE (or TAGTRACE_PRIVATE_KEY)")
	}
	if s.WebhookSecret == "" && s.WebhookSecretFile == "" {
		names = append(names, "TAGTRACE_WEBHOOK_SECRET")
	}
	return names
}

func (s ServeSettings) appID() (int64, error) {
	id, err := strconv.ParseInt(strings.TrimSpace(s.AppID), 10, 64)
	if err != nil || id <= 0 {
		return 0, fmt.Errorf("TAGTRACE_APP_ID is %q; it must be the number shown as App ID in the app's settings", s.AppID)
	}
	return id, nil
}

func (s ServeSettings) privateKey() ([]byte, error) {
	switch {
	case s.PrivateKeyFile == "":
		return []byte(s.PrivateKey), nil
	case s.PrivateKey != "":
		return nil, errors.New("TAGTRACE_PRIVATE_KEY_FILE and TAGTRACE_PRIVATE_KEY are both set; keep one")
	case strings.Contains(s.PrivateKeyFile, "PRIVATE KEY-----"): // Naming this "file" would print the key.
		return nil, errors.New("TAGTRACE_PRIVATE_KEY_FILE holds a key, not a path; put it in TAGTRACE_PRIVATE_KEY")
	}
	key, err := os.ReadFile(s.PrivateKeyFile)
	if err != nil {
		return nil, fmt.Errorf("TAGTRACE_PRIVATE_KEY_FILE: %w", fileError(s.PrivateKeyFile, err))
	}
	return key, nil
}

func (s ServeSettings) dataDir() (string, error) {
	if s.DataDir != "" {
		return s.DataDir, nil
	}
	home, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("TAGTRACE_DATA_DIR is not set and has no default: %w", err)
	}
	return filepath.Join(home, "tagtrace"), nil
}
