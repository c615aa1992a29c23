package cloud

// LateArgument is an argument that replaces its resource when a plan cannot tell its value.
type LateArgument struct {
	types []string
	Name  string
	// from are the data sources' attributes that no configuration can set, so that they are unknown until read.
	from []string
}

// Source: the providers' schemas, and their pages for these types.
var lateArguments = []LateArgument{
	{[]string{"azurerm_*"}, "location", []string{"azurerm_resource_group.location", "azurerm_virtual_network.location"}},
	{[]string{"azurerm_role_assignment"}, "scope", []string{"azurerm_resource_group.id", "azurerm_subscription.id", "azurerm_key_vault.id", "azurerm_storage_account.id"}},
	{[]string{"azurerm_role_assignment"}, "principal_id", []string{"azurerm_client_config.object_id", "azurerm_user_assigned_identity.principal_id"}},
	{[]string{EC2Instance}, "ami", []string{"aws_ami.id", "aws_ami.image_id", "aws_ssm_parameter.value"}},
}

// LateArguments lists those of a type.
func LateArguments(resourceType string) []LateArgument {
	var rows []LateArgument
	for _, row := range lateArguments {
		if matchesType(row.types, resourceType) {
			rows = append(rows, row)
		}
	}
	return rows
}

// IsUnknownFrom reports whether the argument is unknown while it waits for an attribute of a type of data source.
func (a LateArgument) IsUnknownFrom(dataType, attribute string) bool {
	return matchesType(a.from, dataType+"."+attribute)
}
