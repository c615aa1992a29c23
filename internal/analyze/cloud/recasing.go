package cloud

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Recasing is how a service changes the keys that it stores, which the provider then tries to change back.
type Recasing struct {
	Type string
	// FirstLetter is set when the rest of a key keeps its case.
	FirstLetter bool
}

// Recasings lists the types whose service does so.
var Recasings = []Recasing{
	// Source: the provider's page for the type, and hashicorp/terraform-provider-azurerm#22369.
	{Type: "azurerm_maintenance_configuration"},
	// Source: Azure/azure-rest-api-specs#40858.
	{Type: "azurerm_network_security_perimeter", FirstLetter: true},
	// Source: Azure/azure-rest-api-specs#28777.
	{Type: "azurerm_palo_alto_next_generation_firewall_virtual_hub_panorama", FirstLetter: true},
}

// Stored is a key as the service keeps it.
func (r Recasing) Stored(key string) string {
	if first, size := utf8.DecodeRuneInString(key); r.FirstLetter && size > 0 {
		return string(unicode.ToLower(first)) + key[size:]
	}
	return strings.ToLower(key)
}
