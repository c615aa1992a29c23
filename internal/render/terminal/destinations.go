package terminal

import "github.com/tagtrace/tagtrace/internal/analyze/model"

// maxDestinations is how many places to write at are listed for one finding.
const maxDestinations = 50

type destinationJSON struct {
	placeJSON
	Name      string   `json:"name"`
	Keys      []string `json:"keys"`
	Resources int      `json:"resources"`
}

func (c converter) destination(to model.Destination) destinationJSON {
	return destinationJSON{c.place(to.At), Say(to.Name, c.files), to.Keys, to.Resources}
}

func (p *page) destinations(all []model.Destination) {
	if len(all) == 0 {
		return
	}
	p.line("  Write:")
	for _, to := range all[:min(len(all), maxDestinations)] {
		p.line("    %s", p.say(to.Line()))
	}
	if left := len(all) - maxDestinations; left > 0 {
		p.line("    and %d more, which --format json lists", left)
	}
}
