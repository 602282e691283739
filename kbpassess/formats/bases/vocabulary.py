"""What the predicates and classes of Freebase, DBpedia and Wikidata mean to a linker."""

import re
from enum import IntEnum
from functools import lru_cache
from urllib.parse import unquote


class Role(IntEnum):
    """What a triple says of its subject."""

    NAME = 0
    SECOND_NAME = 1
    """The name if there is no other, and otherwise an alias."""
    ALIAS = 2
    TRANSLATION = 3
    TITLE = 4
    ABSTRACT = 5
    SUMMARY = 6
    CLASS = 7
    RELATION = 8
    FACT = 9
    REDIRECT = 10
    DISAMBIGUATION = 11


_FREEBASE = "rdf.freebase.com/ns/"
_RDFS = "www.w3.org/2000/01/rdf-schema#"
_SKOS = "www.w3.org/2004/02/skos/core#"
_FOAF = "xmlns.com/foaf/0.1/"
_DBPEDIA = "dbpedia.org/ontology/"
_WIKIDATA = "www.wikidata.org/prop/direct/"

_PREDICATES = {
    Role.NAME: (f"{_FREEBASE}type.object.name", f"{_RDFS}label", f"{_SKOS}prefLabel"),
    Role.SECOND_NAME: (f"{_FOAF}name", "schema.org/name"),
    Role.ALIAS: (
        *(f"{_FREEBASE}common.topic.alias", f"{_SKOS}altLabel", f"{_FOAF}nick", "schema.org/alternateName"),
        *(f"{_DBPEDIA}{name}" for name in ("alias", "abbreviation", "birthName", "formerName", "longName", "demonym")),
        *(f"{_WIKIDATA}{name}" for name in ("P1448", "P1449", "P1477", "P1549", "P1813")),
    ),
    Role.TITLE: ("rdf.freebase.com/key/wikipedia.en_title",),
    Role.ABSTRACT: (f"{_FREEBASE}common.topic.description", f"{_DBPEDIA}abstract"),
    Role.SUMMARY: (f"{_RDFS}comment", "schema.org/description", "purl.org/dc/terms/description"),
    Role.CLASS: (f"{_FREEBASE}type.object.type", "www.w3.org/1999/02/22-rdf-syntax-ns#type", f"{_WIKIDATA}P31"),
    Role.REDIRECT: (f"{_DBPEDIA}wikiPageRedirects",),
    Role.DISAMBIGUATION: (f"{_DBPEDIA}wikiPageDisambiguates",),
}
_ROLES = {predicate: role for role, predicates in _PREDICATES.items() for predicate in predicates}

# Bookkeeping, keys and web links, which say nothing of an entity. Wikidata's statement nodes repeat its direct claims.
_IGNORED = re.compile(
    r"rdf\.freebase\.com/(?:key/|ns/(?:type|common|freebase|dataworld|kg|user)\.)"
    r"|dbpedia\.org/(?:ontology|property)/(?:wikiPage(?!WikiLink$)|thumbnail)"
    r"|www\.wikidata\.org/prop/(?!direct/)|wikiba\.se/|www\.w3\.org/(?:ns/prov|2002/07/owl)#"
    r"|schema\.org/(?:about|version|dateModified|inLanguage|isPartOf)$"
    r"|xmlns\.com/foaf/0\.1/(?:depiction|homepage|isPrimaryTopicOf|primaryTopic)$"
)
# Nodes that may have a label but are no entity: Freebase's schema, Wikipedia's categories and pages, and ontologies.
_NOT_ENTITIES = re.compile(
    r"rdf\.freebase\.com/ns/(?![mg]\.)|dbpedia\.org/(?:ontology/|property/|resource/(?:Category|Template|File):)"
    r"|[\w-]+\.wiki[a-z]+\.org/wiki/|www\.wikidata\.org/(?!entity/[QP]\d+$)|www\.w3\.org/"
)
_DBPEDIA_RESOURCE = re.compile(r"(?:\w+\.)?dbpedia\.org/resource/")
_NAMESPACE = re.compile(rf"rdf\.freebase\.com/ns/|www\.wikidata\.org/entity/|{_DBPEDIA_RESOURCE.pattern}")
_PROPERTY = re.compile(r"P\d+")
_KEY_ESCAPE = re.compile(r"\$(?![Dd][89A-Fa-f]|00[01])([0-9A-Fa-f]{4})")

# In order of precedence: a country is also a location, and in Freebase often an organisation too.
_TYPES = {
    "PER": "people.person people.deceased_person Person Q5",
    "GPE": "location.country location.administrative_division location.citytown location.us_state location.us_county "
    "Country Settlement City Town Village AdministrativeRegion "
    "Q6256 Q3624078 Q3024240 Q515 Q1549591 Q5119 Q3957 Q532 Q486972 Q15284 Q35657 Q56061 Q10864048 Q1093829 Q484170",
    "ORG": "organization.organization business.business_operation education.educational_institution sports.sports_team "
    "sports.sports_league government.government_agency government.political_party government.governmental_body "
    "music.musical_group military.armed_force military.military_unit "
    "Organisation Organization Company University School EducationalInstitution SportsTeam SoccerClub SportsLeague "
    "Band PoliticalParty GovernmentAgency MilitaryUnit Airline "
    "Q43229 Q4830453 Q783794 Q891723 Q6881511 Q3918 Q3914 Q7278 Q327333 Q163740 Q484652 Q476028 Q12973014 Q215380",
    "FAC": "architecture.structure architecture.building architecture.venue aviation.airport transportation.bridge "
    "transportation.road sports.sports_facility "
    "ArchitecturalStructure Building Infrastructure Airport Bridge Road Station Stadium Museum "
    "Q41176 Q811979 Q1248784 Q12280 Q34442 Q55488 Q483110 Q33506 Q16970 Q23413",
    "LOC": "location.location location.continent geography.river geography.mountain geography.lake geography.island "
    "geography.body_of_water Place Location NaturalPlace River Mountain Lake Island Continent "
    "Q2221906 Q82794 Q5107 Q4022 Q8502 Q46831 Q23397 Q23442 Q165",
}
TYPES = tuple(_TYPES)

EXCLUDED = "excluded"
# The filter of CEA LIST's 2015 paper, section 2.2, which misspells Freebase's tv.tv_series_episode. We add the nodes
# that describe a schema, and Wikidata's items for disambiguation pages, categories and templates.
_EXCLUDED_CLASSES = (
    "book.written_work book.book music.release music.album tv.tv_series.episode tv.tv_series_episode "
    "music.composition music.recording film.film fictional_universe.fictional_character "
    "type.type type.property type.domain Q4167410 Q4167836 Q11266439"
)
_CLASSES = {name: label for label, names in {**_TYPES, EXCLUDED: _EXCLUDED_CLASSES}.items() for name in names.split()}


@lru_cache(maxsize=2**16)
def interpret_predicate(iri: str) -> tuple[Role, str] | None:
    """Return the role and a short name, or None to ignore it. RELATION stands for any other predicate."""
    address = _drop_scheme(iri)
    if address in _ROLES:
        return _ROLES[address], ""
    return None if _IGNORED.match(address) else (Role.RELATION, _take_last_part(address))


@lru_cache(maxsize=2**16)
def name_node(iri: str) -> str | None:
    """Return the id that links use: m.0zz1, Q42, Marta_Quill, or in any other graph the whole IRI."""
    address = _drop_scheme(iri)
    if _NOT_ENTITIES.match(address):
        return None
    return address[match.end() :] if (match := _NAMESPACE.match(address)) else iri


def classify(iri: str) -> str | None:
    """Return one of `TYPES`, or EXCLUDED, or None for a class that tells nothing."""
    return _CLASSES.get(_take_last_part(iri))


def is_property(node: str) -> bool:
    """Wikidata labels its properties as it does its entities."""
    return _PROPERTY.fullmatch(node) is not None


def spell_title(key: str) -> str:
    """Turn Freebase's key for a Wikipedia page into its title."""
    return _KEY_ESCAPE.sub(lambda match: chr(int(match[1], 16)), key).replace("_", " ")


def spell_resource(iri: str) -> str:
    """Return the page title in the IRI of a DBpedia resource, or nothing for any other."""
    address = _drop_scheme(iri)
    match = _DBPEDIA_RESOURCE.match(address)
    return unquote(address[match.end() :]).replace("_", " ").replace("\0", " ") if match else ""


def _drop_scheme(iri: str) -> str:
    return iri.partition("://")[2] or iri


def _take_last_part(iri: str) -> str:
    return iri.rpartition("/")[2].rpartition("#")[2]
