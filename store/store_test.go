package store

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	bolt "go.etcd.io/bbolt"
	"pgregory.net/rapid"
)

type card struct {
	ID   ID     `json:"id"`
	Suit string `json:"suit"`
	Name string `json:"name"`
}

var (
	cards       = newTable("cards", func(c card) ID { return c.ID }).followed()
	cardsBySuit = cards.index("suit", func(c card) (Key, bool) { return Part(c.Suit), true })
	cardsByName = cards.index("name", func(c card) (Key, bool) { return Part(c.Name), c.Name != "" }).unique()

	errRefused = errors.New("refused")
)

func openAt(t *testing.T, path string) *DB {
	db, err := Open(path, Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func openNew(t *testing.T) *DB {
	db := openAt(t, filepath.Join(t.TempDir(), "test.db"))
	t.Cleanup(func() { require.NoError(t, db.Check()) })
	return db
}

func idsIn(tx *Tx, r Range) (ids []ID) {
	for _, c := range cardsBySuit.Scan(tx, r) {
		ids = append(ids, c.ID)
	}
	return ids
}

func TestTablesBehaveLikeAMapWhateverIsUndone(t *testing.T) {
	db, model := openNew(t), map[ID]card{}
	suits := rapid.SampledFrom([]string{"a", "ab", "a\x00b", strings.Repeat("long", 100), strings.Repeat("long", 100) + "er"})
	rapid.Check(t, func(t *rapid.T) {
		require.NoError(t, db.Write(func(tx *Tx) error {
			for range 4 {
				from, count := rapid.IntRange(0, 200).Draw(t, "from"), rapid.IntRange(1, 300).Draw(t, "count")
				suit, deleting, failing := suits.Draw(t, "suit"), rapid.Bool().Draw(t, "deleting"), rapid.Bool().Draw(t, "failing")
				next := maps.Clone(model)
				if tx.Try(func() error { return changeCards(tx, next, from, count, suit, deleting, failing) }) == nil {
					model = next
				}
				suit = suits.Draw(t, "listed")
				wanted := slices.DeleteFunc(slices.Sorted(maps.Keys(model)), func(id ID) bool { return model[id].Suit != suit })
				require.Equal(t, fmt.Sprint(wanted), fmt.Sprint(idsIn(tx, Range{Prefix: Part(suit)})))
				require.Equal(t, len(model), cards.Count(tx))
				require.Equal(t, len(wanted), cardsBySuit.Count(tx, Part(suit)))
				slices.Reverse(wanted)
				require.Equal(t, fmt.Sprint(wanted), fmt.Sprint(idsIn(tx, Range{Prefix: Part(suit), Reverse: true})))
			}
			return nil
		}))
	})
}

func changeCards(tx *Tx, model map[ID]card, from, count int, suit string, deleting, failing bool) (err error) {
	for n := from; n < from+count && err == nil; n++ {
		c := card{ID: ID(fmt.Sprintf("%036d", n)), Suit: suit}
		if deleting {
			delete(model, c.ID)
			err = cards.Delete(tx, c.ID)
		} else {
			model[c.ID] = c
			err = cards.Put(tx, c)
		}
	}
	if failing {
		return errRefused
	}
	return err
}

func TestAFailedWriteInAGroupRollsBackAlone(t *testing.T) {
	db := openNew(t)
	var mu sync.Mutex
	var announced, after []ID
	db.Watch(func(changes []Change) {
		for _, change := range changes {
			announced = append(announced, change.ID)
		}
	})
	var writers sync.WaitGroup
	var kept []ID
	for n := range 60 {
		id := ID(fmt.Sprintf("%02d", n))
		if n%3 == 0 {
			kept = append(kept, id)
		}
		writers.Go(func() {
			err := db.Write(func(tx *Tx) error {
				tx.AfterCommit(func() { mu.Lock(); defer mu.Unlock(); after = append(after, id) })
				if err := cards.Put(tx, card{ID: id}); err != nil || n%3 == 0 {
					return err
				} else if n%3 == 1 {
					return errRefused
				}
				panic("a bug")
			})
			require.Equal(t, n%3 == 0, err == nil)
		})
	}
	writers.Wait()

	require.ElementsMatch(t, kept, announced)
	require.ElementsMatch(t, kept, after)
	require.NoError(t, db.Read(func(tx *Tx) error {
		require.Equal(t, kept, idsIn(tx, Range{}))
		require.Equal(t, len(kept), tx.FeedHead())
		return nil
	}))
}

func TestEverySnapshotIsWholeAndEveryWriteSurvivesReopening(t *testing.T) {
	path := filepath.Join(t.TempDir(), "test.db")
	db := openAt(t, path)
	const rounds, hand = 300, 5
	var readers sync.WaitGroup
	var done atomic.Bool
	readers.Go(func() {
		for !done.Load() {
			assert.NoError(t, db.Read(func(tx *Tx) error {
				if first, ok := cardsBySuit.Find(tx, ""); ok {
					assert.Len(t, idsIn(tx, Range{Prefix: Part(first.Suit)}), hand)
				}
				return nil
			}))
		}
	})
	for round := range rounds {
		require.NoError(t, db.Write(func(tx *Tx) error { return changeCards(tx, map[ID]card{}, 0, hand, fmt.Sprint(round), false, false) }))
	}
	done.Store(true)
	readers.Wait()

	require.NoError(t, db.Close())
	db = openAt(t, path)
	require.NoError(t, db.Check())
	require.NoError(t, db.Read(func(tx *Tx) error {
		require.Len(t, idsIn(tx, Range{Prefix: Part(fmt.Sprint(rounds - 1))}), hand)
		return nil
	}))
}

func TestAUniqueIndexRefusesASecondHolder(t *testing.T) {
	require.NoError(t, openNew(t).Write(func(tx *Tx) error {
		require.NoError(t, cards.Put(tx, card{ID: "1", Name: "ace"}))
		require.NoError(t, cards.Put(tx, card{ID: "1", Name: "ace", Suit: "same row"}))
		require.ErrorIs(t, cards.Put(tx, card{ID: "2", Name: "ace"}), ErrDuplicate)
		holder, _ := cardsByName.Find(tx, Part("ace"))
		require.Equal(t, ID("1"), holder.ID)
		return nil
	}))
}

func TestTheFeedSaysWhenACheckpointIsOutOfReach(t *testing.T) {
	db := openNew(t)
	const total = feedLength + feedTrimEvery
	require.NoError(t, db.Write(func(tx *Tx) error { return changeCards(tx, map[ID]card{}, 1, total, "a", false, false) }))
	require.NoError(t, db.Read(func(tx *Tx) error {
		for checkpoint, reachable := range map[int]bool{0: false, feedTrimEvery - 1: false, feedTrimEvery: true, total: true, total + 1: false} {
			_, ok := tx.FeedAfter(checkpoint)
			require.Equal(t, reachable, ok, checkpoint)
		}
		changes, _ := tx.FeedAfter(total - 1)
		require.Equal(t, ID(fmt.Sprintf("%036d", total)), maps.Collect(changes)[total].ID)
		return nil
	}))
}

func TestBlobsOfEverySizeComeBack(t *testing.T) {
	require.NoError(t, openNew(t).Write(func(tx *Tx) error {
		for _, size := range []int{3*chunkSize + 1, chunkSize, 1, 0} {
			data := []byte(strings.Repeat("0123456", size)[:size])
			require.NoError(t, PutBlob(tx, "blob", data))
			read, err := GetBlob(tx, "blob")
			require.NoError(t, err)
			require.Equal(t, data, read)
		}
		require.NoError(t, DeleteBlob(tx, "blob"))
		_, err := GetBlob(tx, "blob")
		require.ErrorIs(t, err, ErrNotFound)
		return nil
	}))
}

func fileWithACard(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "test.db")
	db, err := Open(path, Options{})
	require.NoError(t, err)
	require.NoError(t, db.Write(func(tx *Tx) error { return cards.Put(tx, card{ID: "1", Suit: "old"}) }))
	require.NoError(t, db.Close())
	return path
}

func TestAMigrationRunsOnceAfterItsBackupOrNotAtAll(t *testing.T) {
	path, before := fileWithACard(t), migrations
	t.Cleanup(func() { migrations = before })
	migrations = append(slices.Clip(before), func(tx *Tx) error {
		c, _ := cards.Find(tx, "1")
		c.Suit += ", migrated"
		return cards.Put(tx, c)
	})

	_, err := Open(path, Options{BeforeMigrating: func(*DB, int) error { return errRefused }})
	require.ErrorIs(t, err, errRefused)
	require.NoError(t, openAt(t, path).Close())
	require.NoError(t, openAt(t, path).Read(func(tx *Tx) error {
		require.Equal(t, []ID{"1"}, idsIn(tx, Range{Prefix: Part("old, migrated")}))
		return nil
	}))
}

func TestAnIndexThatAFileLacksIsBuilt(t *testing.T) {
	path := fileWithACard(t)
	raw, err := bolt.Open(path, 0o600, nil)
	require.NoError(t, err)
	require.NoError(t, raw.Update(func(tx *bolt.Tx) error {
		journal, err := readJournal(tx)
		return errors.Join(err, fileAway(tx, journal.overlay), tx.DeleteBucket([]byte(cardsBySuit.bucket)))
	}))
	require.NoError(t, raw.Close())
	require.NoError(t, openAt(t, path).Check())
}

func TestADamagedFileIsRefusedUntouched(t *testing.T) {
	whole, err := os.ReadFile(fileWithACard(t))
	require.NoError(t, err)
	headers := 2 * os.Getpagesize()
	for name, content := range map[string][]byte{
		"empty":    {},
		"zeroed":   make([]byte, len(whole)),
		"text":     []byte("not a database"),
		"cut":      whole[:headers*2],
		"hollowed": append(slices.Clone(whole[:headers]), make([]byte, len(whole)-headers)...),
	} {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(path, content, 0o600))
		_, err := Open(path, Options{})
		require.ErrorIs(t, err, ErrDamaged, name)
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		require.Equal(t, content, after, name)
	}
}
