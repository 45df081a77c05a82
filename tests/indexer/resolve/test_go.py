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


def test_generics_results_switches_and_promotion(check):
    check("""
        #- a.go
        package a
        type Deep struct{}
        func (Deep) {=deep}Ring() {}
        type Middle struct{ Deep }
        type Near struct{}
        func (Near) {=near}Ring() {}
        type Tower struct { Middle; Near }
        type List[T any] struct{ items []T }
        func (l *List[E]) At(i int) E { return l.items[i] }
        func First[T any](all []T) T { return all[0] }
        func two() (n int, d Deep) { return }
        func f(t Tower, l List[Deep], m map[string]Near, x any) {
            t.{>near}Ring()
            l.At(0).{>deep}Ring()
            First([]Near{}).{>near}Ring()
            _, later := two()
            later.{>deep}Ring()
            for _, v := range m { v.{>near}Ring() }
            switch v := x.(type) {
            case Deep:
                v.{>deep}Ring()
            }
            for _, c := range []struct{ {=want}want Near }{{ {>want}want: Near{} }} {
                c.{>want}want.{>near}Ring()
            }
        }
    """)


def test_an_interface_is_met_by_signature(on_snapshot):
    source = """
        #- a.go
        package a
        type Saver interface { Save(name string) error }
        type Disk struct{}
        func (Disk) Save(path string) error { return nil }
        type Game struct{}
        func (Game) Save(slot int) error { return nil }
    """
    found = on_snapshot(source, lambda s: Analysis(s).hierarchy.subtypes(s.definitions("Saver")[0]))
    assert [step.node.name for step in found] == ["Disk"]


def test_replacements_and_modules_of_one_name(check):
    check("""
        #- a/go.mod
        module example.com/m
        require example.com/old v1.0.0
        replace example.com/old => ../fork
        #- a/util/u.go
        package util
        func {=own}Do() {}
        #- a/main.go
        package main
        import ("example.com/m/util"; "example.com/old")
        func main() { util.{>own}Do(); old.{>fork}Do() }
        #- b/go.mod
        module example.com/m
        #- b/util/u.go
        package util
        func {=other}Do() {}
        #- fork/go.mod
        module example.com/fork
        #- fork/f.go
        package old
        func {=fork}Do() {}
    """)


def test_repeated_constants_function_types_and_parameters_named_like_packages(check):
    check("""
        #- go.mod
        module example.com/app
        #- trace/trace.go
        package trace
        type Target int
        type Other int
        type Picker func() Target
        const (
            General Target = 1 << iota
            Packet
        )
        func (t Target) {=on}Enabled() bool { return true }
        func (o Other) Enabled() bool { return true }
        #- main.go
        package main
        import "example.com/app/trace"
        func all(pick trace.Picker) { trace.Packet.{>on}Enabled(); pick().{>on}Enabled() }
        func one(trace trace.Target) { trace.{>on}Enabled() }
    """)


def test_one_var_declares_several_names(check):
    check("""
        #- go.mod
        module example.com/pens
        #- pens.go
        package pens

        type Pen struct{}
        type Ink struct{}

        func (Pen) {=pen}Use() {}
        func (Ink) {=ink}Use() {}
        func both() (*Pen, *Ink) { return nil, nil }
        func run() {
            var a, b = both()
            var c, d = Pen{}, Ink{}
            a.{>pen}Use(); b.{>ink}Use(); c.{>pen}Use(); d.{>ink}Use()
        }
    """)
