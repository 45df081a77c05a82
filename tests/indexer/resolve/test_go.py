from nib_indexer import Analysis

STORE = """
    #- go.mod
    module example.com/shop
    #- store/store.go
    package store

    type Saver interface{ {=iface}Save() }
    type Base struct{ {=ID}ID int }
    type {=Item}Item struct {
        *Base
        {=Name}Name string
    }

    func {=New}New() (*Item, error) { return &{>Item}Item{{>Name}Name: "x"}, nil }
    #- store/save.go
    package store

    func (i *{>Item}Item) {=Save}Save() { {>New}New() }
    func (b Base) {=Touch}Touch() {}
"""


def test_packages_receivers_and_embedding(check):
    check(
        STORE
        + """
    #- main.go
    package main

    import (
        "fmt"
        db "example.com/shop/store"
    )

    func main(items []db.Item, saver db.Saver) {
        {=item}item, {=err}err := db.{>New}New()
        other, err := db.New()
        if item := items[0]; {>err}err != nil {
            item.{>Touch}Touch()
        }
        {>item}item.{>Save}Save()
        for _, each := range items {
            fmt.{>!}Println(each.{>ID}ID, other.{>Name}Name, {>!}len(items))
        }
        saver.{>iface}Save()
        saver.(*db.Item).{>Save}Save()
    }
    """
    )


def test_an_interface_is_met_without_being_named(on_snapshot):
    source = """
        #- a.go
        package a
        type Both interface { Open(); Close() }
        type File struct{}
        func (File) Open() {}
        func (File) Close() {}
        type Half struct{}
        func (Half) Close() {}
    """
    links = on_snapshot(source, lambda s: Analysis(s).hierarchy.subtypes(s.definitions("Both")[0]))
    assert [(link.node.name, link.is_proven) for link in links] == [("File", True)]
