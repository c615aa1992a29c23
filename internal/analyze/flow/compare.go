package flow

import (
	"maps"
	"slices"
	"strings"

	"github.com/tagtrace/tagtrace/internal/analyze/cloud"
	"github.com/tagtrace/tagtrace/internal/analyze/model"
)

// holder is a resource, or with thing set, the things of one kind that it launches.
type holder struct {
	address, thing string
	turn           int
}

// holders gives the tags of everything in the deployment that has some.
func (l *Landing) holders() map[holder]model.Value {
	holders := make(map[holder]model.Value, len(l.Tagged))
	for _, tagged := range l.Tagged {
		holders[holder{address: tagged.Address}] = tagged.Effective
	}
	for _, launch := range l.Launches {
		for thing, tags := range launch.Tags {
			holders[holder{launch.Launcher.Address, thing, launch.Turn}] = tags
		}
	}
	return holders
}

// Keeps reports whether every tag that was sure before is as sure after, apart from the keys that may change.
// Among those, the empty key stands for the unknown ones.
func Keeps(before, after *Landing, mayChange []string) bool {
	now := after.holders()
	for holder, tags := range before.holders() {
		kept, exists := now[holder]
		lostUnknownKeys := tags.IsOpen() && !kept.IsOpen() && !slices.Contains(mayChange, "")
		becameVague := !tags.IsOpen() && kept.IsOpen() && kept.Len() <= tags.Len()
		if !exists || lostUnknownKeys || becameVague {
			return false
		}
		for _, entry := range tags.Entries() {
			if !slices.Contains(mayChange, entry.Key) && !holds(kept, entry) {
				return false
			}
		}
	}
	return true
}

func holds(tags model.Value, entry model.Entry) bool {
	other, has := tags.Entry(entry.Key)
	bothUnknown := entry.Value.Kind == model.Unknown && other.Value.Kind == model.Unknown
	return has == model.Yes && (bothUnknown || model.SameText(entry.Value, other.Value) == model.Yes)
}

// Disruption lists what going from one landing to another does besides changing tags in place.
type Disruption struct {
	// Replaced node groups get another launch template, and Rolled ones a new version of theirs.
	Replaced, Rolled []string
	// Relaunched are the other launchers whose new tags reach only what they start from now on.
	Relaunched []string
	Removed    []*model.Resource
}

// Disruptions compares two landings of one deployment.
func Disruptions(before, after *Landing) Disruption {
	var disruption Disruption
	for _, launch := range after.Launches {
		address := launch.Launcher.Address
		earlier := slices.IndexFunc(before.Launches, func(other *Launch) bool {
			return other.Launcher.Address == address && other.Route == nil && other.Turn == launch.Turn
		})
		if earlier < 0 || launch.Route != nil {
			continue
		}
		was, isNodeGroup := before.Launches[earlier], launch.Launcher.Type == cloud.NodeGroup
		switch {
		case isNodeGroup && (was.Template == nil) != (launch.Template == nil):
			disruption.Replaced = append(disruption.Replaced, address)
		case maps.EqualFunc(was.Tags, launch.Tags, sameTags):
		case isNodeGroup:
			disruption.Rolled = append(disruption.Rolled, address)
		case !slices.Contains(disruption.Relaunched, address):
			disruption.Relaunched = append(disruption.Relaunched, address)
		}
	}
	remaining := map[string]bool{}
	for _, resource := range after.Resources {
		remaining[resource.Address] = true
	}
	for _, resource := range before.Resources {
		if !remaining[resource.Address] {
			disruption.Removed = append(disruption.Removed, resource)
		}
	}
	return disruption
}

func sameTags(a, b model.Value) bool {
	return a.Len() == b.Len() && !slices.ContainsFunc(a.Entries(), func(entry model.Entry) bool { return !holds(b, entry) })
}

// Confines reports whether a key comes or goes only on the resources that it was meant to, and on what they launch.
func Confines(before, after *Landing, key string, isMeant func(address string) bool) bool {
	now := after.holders()
	for holder, tags := range before.holders() {
		// The autoscaler reads its keys from groups alone, and a module may have no way to tag only those.
		if strings.HasPrefix(key, cloud.AutoscalerPrefix) && !cloud.LaunchesFromTemplate(before.byAddress[holder.address].Type) {
			continue
		}
		was, had := tags.Entry(key)
		is, has := now[holder].Entry(key)
		if changed := had != has || model.SameText(was.Value, is.Value) == model.No; changed && !isMeant(holder.address) {
			return false
		}
	}
	return true
}
