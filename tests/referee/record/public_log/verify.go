// Checks a server's public log with Go's own implementation. It reads a JSON job from standard input.
package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type job struct {
	URL, Vkey, Earlier, Checkpoint string
	Entries                        []struct {
		Index int64
		Entry []byte
		Path  tlog.RecordProof
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

type server string

func (s server) get(path string) []byte {
	answer := must(http.Get(string(s) + "/log/" + path))
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		log.Fatal(path, ": ", answer.Status)
	}
	return must(io.ReadAll(answer.Body))
}

// Go's paths name the height, and call entry bundles "data".
func (s server) tile(tile tlog.Tile) []byte {
	return s.get(strings.NewReplacer("tile/8/data", "tile/entries", "tile/8/", "tile/").Replace(tile.Path()))
}

func (s server) Height() int                     { return 8 }
func (s server) SaveTiles([]tlog.Tile, [][]byte) {}
func (s server) ReadTiles(tiles []tlog.Tile) (data [][]byte, _ error) {
	for _, tile := range tiles {
		data = append(data, s.tile(tile))
	}
	return data, nil
}

func open(checkpoint, vkey string) tlog.Tree {
	opened := must(note.Open([]byte(checkpoint), note.VerifierList(must(note.NewVerifier(vkey)))))
	lines := strings.Split(opened.Text, "\n")
	return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}
}

func main() {
	var given job
	check(json.NewDecoder(os.Stdin).Decode(&given))
	site := server(given.URL)
	tree, earlier := open(string(site.get("checkpoint")), given.Vkey), open(given.Earlier, given.Vkey)
	hashes := tlog.TileHashReader(tree, site)
	check(tlog.CheckTree(must(tlog.ProveTree(tree.N, earlier.N, hashes)), tree.N, tree.Hash, earlier.N, earlier.Hash))

	var indexes []int64
	var leaves []tlog.Hash
	for _, tile := range tlog.NewTiles(8, 0, tree.N) {
		if last := tile.N*256+int64(tile.W) == tree.N; tile.L == 0 && (tile.W == 256 || last) {
			tile.L = -1
			for data := site.tile(tile); len(data) > 0; {
				end := 2 + binary.BigEndian.Uint16(data)
				indexes = append(indexes, tlog.StoredHashIndex(0, int64(len(leaves))))
				leaves, data = append(leaves, tlog.RecordHash(data[2:end])), data[end:]
			}
		}
	}
	for index, stored := range must(hashes.ReadHashes(indexes)) {
		if stored != leaves[index] {
			log.Fatal("entry ", index, " is not its leaf")
		}
	}

	proven := open(given.Checkpoint, given.Vkey)
	for _, each := range given.Entries {
		check(tlog.CheckRecord(each.Path, proven.N, proven.Hash, each.Index, tlog.RecordHash(each.Entry)))
	}
	fmt.Println(len(leaves), len(given.Entries))
}
