package main

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

func api(service, namespace, pattern string) *fstest.MapFile {
	return &fstest.MapFile{Data: fmt.Appendf(nil, `{
		"metadata": {"serviceId": %q, "endpointPrefix": %q},
		"operations": {"TagResource": {"input": {"shape": "In"}}},
		"shapes": {
			"In": {"type": "structure", "members": {"tags": {"shape": "Tags"}}},
			"Tags": {"type": "map", "max": 200, "key": {"shape": "Text"}, "value": {"shape": "Text"}},
			"Text": {"type": "string", "max": 200, "pattern": %q}
		}}`, service, namespace, pattern)}
}

func TestOnlyWhatEveryModelOfAServiceAsksIsKept(t *testing.T) {
	const plain = `^(?!aws:)[\p{L}\p{Z}\p{N}_.:/=+\-@]*$`
	table, err := generate(fstest.MapFS{
		"__init__.py":                 {Data: []byte("__version__ = '1.2.3'")},
		"data/sqs/1/service-2.json":   api("SQS", "sqs", ""),
		"data/sqs/2/service-2.json":   api("SQS", "sqs", plain),
		"data/sns/1/service-2.json":   api("SNS", "sns", `[a-zA-Z+-=._:/]+`),
		"data/elb/1/service-2.json":   api("ELB", "elasticloadbalancing", plain),
		"data/elbv2/1/service-2.json": api("ELB v2", "elasticloadbalancing", ".*"),
	})
	for _, want := range []string{"botocore 1.2.3\n", "\nSQS\t-\tplain\tplain 200\taws_sqs_queue\n", "\nSNS\t-\t-\t200\t", "\nELB\t-\t-\t200\t"} {
		if err != nil || !strings.Contains(string(table), want) {
			t.Errorf("no %q in\n%s%v", want, table, err)
		}
	}
}
