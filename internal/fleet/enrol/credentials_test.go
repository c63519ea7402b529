package enrol

import (
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOnlyOwnTokensAreRenewedAfterAThirdOfTheirLife(t *testing.T) {
	issued := time.Unix(1_000_000, 0)
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.RegisteredClaims{
		Subject: "system:serviceaccount:space:account", IssuedAt: jwt.NewNumericDate(issued), ExpiresAt: jwt.NewNumericDate(issued.Add(24 * time.Hour)),
	}).SignedString([]byte("key"))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		token, mark string
		age         time.Duration
		want        bool
	}{{token, "true", 7 * time.Hour, false}, {token, "true", 8 * time.Hour, true}, {token, "", 8 * time.Hour, false}, {"opaque", "true", 8 * time.Hour, false}} {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{renewAnnotation: c.mark}}, Data: map[string][]byte{"token": []byte(c.token)}}
		namespace, account, due := renewal(secret, issued.Add(c.age))
		if due != c.want || due && namespace+"/"+account != "space/account" {
			t.Errorf("%.6s marked %q at %s: got %t for %s/%s", c.token, c.mark, c.age, due, namespace, account)
		}
	}
}
