package auth

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"

	"wptally/wpdb"
	"wptally/wpdb/wp"
)

// VisitorKey hashes guests' addresses. It is random, and stored only encrypted under each of the secrets: a database
// dump cannot be searched for an address, and rotating the secret leaves every guest who they were.
type VisitorKey []byte

var encryptedVisitorKeys = wpdb.Setting[[][]byte]{Name: "visitor_key"}

var errUnknownSecret = &wpdb.Fault{
	Problem: "WPTALLY_SECRET is not the secret that this site last ran with, " +
		"so guests could not be recognized and would count twice",
	Fix: "start once with WPTALLY_SECRET=new,old. If the old secret is lost, start once with `wptally serve " +
		"--forget-guests`: totals stay, but each guest can view, like and take a number once more",
}

// OpenVisitorKey returns the site's key, making it on first use, and stores it again under the present secrets. If none
// of them opens the stored key it fails, unless replace allows a new one.
func OpenVisitorKey(ctx context.Context, db *wp.DB, secrets Secrets, replace bool) (key VisitorKey, err error) {
	ciphers, err := visitorCiphers(secrets)
	if err != nil {
		return nil, err
	}
	_, err = encryptedVisitorKeys.Update(ctx, db, func(encrypted *[][]byte) error {
		key = decrypt(ciphers, *encrypted)
		if key == nil {
			if len(*encrypted) > 0 && !replace {
				return errUnknownSecret
			}
			key = make(VisitorKey, 32)
			rand.Read(key)
		}
		*encrypted = nil
		for _, aead := range ciphers {
			*encrypted = append(*encrypted, aead.Seal(nil, nil, key, nil))
		}
		return nil
	})
	return key, err
}

// CheckVisitorKey returns the fault that OpenVisitorKey would, and writes nothing.
func CheckVisitorKey(ctx context.Context, db *wp.DB, secrets Secrets) error {
	ciphers, err := visitorCiphers(secrets)
	if err != nil {
		return err
	}
	encrypted, err := encryptedVisitorKeys.Load(ctx, db)
	if err == nil && len(encrypted) > 0 && decrypt(ciphers, encrypted) == nil {
		return errUnknownSecret
	}
	return err
}

func visitorCiphers(secrets Secrets) ([]cipher.AEAD, error) {
	var ciphers []cipher.AEAD
	for _, key := range secrets.derive("wptally visitor key") {
		block, err := aes.NewCipher(key)
		if err != nil {
			return nil, err
		}
		aead, err := cipher.NewGCMWithRandomNonce(block)
		if err != nil {
			return nil, err
		}
		ciphers = append(ciphers, aead)
	}
	return ciphers, nil
}

func decrypt(ciphers []cipher.AEAD, encrypted [][]byte) VisitorKey {
	for _, aead := range ciphers {
		for _, ciphertext := range encrypted {
			if key, err := aead.Open(nil, nil, ciphertext, nil); err == nil {
				return key
			}
		}
	}
	return nil
}
