package convention

import "slices"

// seldomTagged are parts of something else, which cost nothing and which no console lists by themselves.
var seldomTagged = []string{
	"aws_s3_object", "aws_s3_bucket_object", "aws_s3_object_copy", "aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule",
	"aws_appautoscaling_target",
}

// IsSeldomTagged reports whether people who tag all else mostly leave a type alone, so that its lack of tags is no slip.
func IsSeldomTagged(resourceType string) bool { return slices.Contains(seldomTagged, resourceType) }
